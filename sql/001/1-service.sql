-- Projects, tokens, reviews and the queue.
--
-- Migrations are written in PostgreSQL's dialect; server/store/sqlite.c lists the few phrases that
-- it rewrites. Each folder here leads to one format, and is never edited once it is released.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE projects (
    id               BIGSERIAL PRIMARY KEY,
    name             TEXT NOT NULL UNIQUE,
    identity         TEXT NOT NULL, -- Random, so that one worker's cache can serve many servers.
    repository       TEXT NOT NULL,
    reached          TEXT,          -- What that was when a worker last fetched it.
    public           BOOLEAN NOT NULL,
    trusted_branches JSON NOT NULL,
    created_at       TIMESTAMPTZ NOT NULL,
    credentials      TEXT,          -- Sealed by the vault.
    has_credentials  BOOLEAN GENERATED ALWAYS AS (credentials IS NOT NULL) STORED,
    recipe           TEXT           -- The tare.yml for trees that have none.
);

CREATE TABLE tokens (
    id         BIGSERIAL PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT,
    role       TEXT NOT NULL,
    project_id BIGINT REFERENCES projects, -- NULL: every project.
    server     TEXT UNIQUE,                -- Set on the token of a server's built-in workers.
    created_at TIMESTAMPTZ NOT NULL,
    expires_at TIMESTAMPTZ,
    revoked_at TIMESTAMPTZ
);

CREATE TABLE reviews (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    key        TEXT NOT NULL,
    title      TEXT,
    revisions  INTEGER NOT NULL, -- The number of the latest.
    created_at TIMESTAMPTZ NOT NULL,
    UNIQUE (project_id, key)
);

CREATE INDEX reviews_by_project ON reviews (project_id, id);

CREATE TABLE revisions (
    id             BIGSERIAL PRIMARY KEY,
    project_id     BIGINT NOT NULL REFERENCES projects,
    review_id      BIGINT NOT NULL REFERENCES reviews,
    number         INTEGER NOT NULL,
    title          TEXT,
    requested_base TEXT, -- As the submitter named them. Without a head there is a patch.
    requested_head TEXT,
    base           TEXT, -- Object ids, once a worker has found them.
    head           TEXT,
    tree           TEXT,
    state          TEXT NOT NULL DEFAULT 'queued',
    step           INTEGER NOT NULL DEFAULT 1, -- Grows with each change of state or progress.
    progress       TEXT,
    verdict        TEXT,
    error          TEXT,
    created_at     TIMESTAMPTZ NOT NULL,
    ended_at       TIMESTAMPTZ,
    UNIQUE (review_id, number)
);

CREATE INDEX revisions_by_project ON revisions (project_id, id);
CREATE INDEX revisions_by_state ON revisions (project_id, state, id);
CREATE INDEX revisions_by_verdict ON revisions (project_id, verdict, id) WHERE verdict IS NOT NULL;
CREATE INDEX revisions_by_head ON revisions (project_id, head) WHERE head IS NOT NULL;
CREATE INDEX revisions_by_request ON revisions (project_id, lower(requested_head))
    WHERE requested_head IS NOT NULL;

-- Large values stand apart, so that reading a revision stays cheap.
CREATE TABLE patches (
    revision_id BIGINT PRIMARY KEY REFERENCES revisions,
    content     BYTEA NOT NULL
);

CREATE TABLE reports (
    revision_id BIGINT PRIMARY KEY REFERENCES revisions,
    document    JSON NOT NULL
);

-- A job keeps its lease when it ends or is canceled, so that its worker's last requests are
-- understood. It loses the lease when it goes back to the queue.
CREATE TABLE jobs (
    id            BIGSERIAL PRIMARY KEY,
    project_id    BIGINT NOT NULL REFERENCES projects,
    revision_id   BIGINT REFERENCES revisions,
    kind          TEXT NOT NULL,
    key           TEXT,             -- Tells it from others of its kind, until it ends.
    details       JSON NOT NULL,
    priority      INTEGER NOT NULL, -- The lowest goes first,
    is_fresh      BOOLEAN NOT NULL, -- and then one that goes on with what another began.
    labels        JSON NOT NULL,    -- What its worker must have,
    label_pattern TEXT NOT NULL,    -- and the same for LIKE.
    state         TEXT NOT NULL,    -- held, queued, running, and then ended or canceled.
    progress      TEXT,
    lease         TEXT,
    token_id      BIGINT REFERENCES tokens,
    worker        TEXT,
    lost_attempts INTEGER NOT NULL DEFAULT 0,
    created_at    TIMESTAMPTZ NOT NULL,
    started_at    TIMESTAMPTZ,
    expires_at    TIMESTAMPTZ,
    room_made_at  TIMESTAMPTZ,      -- When another job was last stopped for it.
    outage_since  TIMESTAMPTZ,      -- When it first found its repository out of reach,
    retry_at      TIMESTAMPTZ,      -- and until when no worker may take it.
    report        JSON              -- A part's, until they are merged.
);

CREATE UNIQUE INDEX jobs_by_lease ON jobs (lease) WHERE lease IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_key ON jobs (project_id, kind, key) WHERE key IS NOT NULL;
CREATE INDEX jobs_by_revision ON jobs (revision_id);
CREATE INDEX jobs_by_start ON jobs (project_id, started_at) WHERE started_at IS NOT NULL;
CREATE INDEX jobs_queued ON jobs (project_id, priority, is_fresh, id) WHERE state = 'queued';
CREATE INDEX jobs_of_reviews ON jobs (created_at) WHERE state = 'queued' AND priority = 0;
CREATE INDEX jobs_with_labels ON jobs (id) WHERE state = 'queued' AND label_pattern <> '%';
CREATE INDEX jobs_stalled ON jobs (id) WHERE state = 'queued' AND progress IS NOT NULL;
CREATE INDEX jobs_running ON jobs (project_id) WHERE state = 'running';
CREATE INDEX jobs_by_worker ON jobs (worker) WHERE state = 'running' AND worker IS NOT NULL;
CREATE INDEX jobs_unended ON jobs (id) WHERE state IN ('held', 'queued', 'running');

CREATE TABLE workers (
    id       BIGSERIAL PRIMARY KEY,
    token_id BIGINT NOT NULL REFERENCES tokens,
    name     TEXT NOT NULL,
    scope    BIGINT NOT NULL, -- Its token's project, or 0.
    labels   JSON NOT NULL,
    offer    TEXT NOT NULL,   -- The labels, for a job's pattern to match.
    state    TEXT NOT NULL,   -- ready, draining or gone.
    seen_at  TIMESTAMPTZ NOT NULL,
    UNIQUE (token_id, name)
);

-- What was answered to a request with an Idempotency-Key.
CREATE TABLE replies (
    token_id    BIGINT NOT NULL REFERENCES tokens,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reply       TEXT, -- Sealed by the vault, since it may hold a new token.
    created_at  TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (token_id, key)
);

CREATE INDEX replies_by_age ON replies (created_at);
