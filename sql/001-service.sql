-- Projects, tokens, reviews and the queue.
--
-- Migrations are written in PostgreSQL's dialect; server/store/sqlite.c lists the few phrases that
-- it rewrites. A migration that has been released is never edited.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE projects (
    id               BIGSERIAL PRIMARY KEY,
    name             TEXT NOT NULL UNIQUE,
    identity         TEXT NOT NULL, -- Random, so that one worker's cache can serve many servers.
    repository       TEXT NOT NULL,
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
    role       TEXT NOT NULL,
    project_id BIGINT REFERENCES projects, -- NULL: every project.
    server     TEXT UNIQUE,                -- Set on the token of a server's built-in workers.
    created_at TIMESTAMPTZ NOT NULL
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
    revision_id   BIGINT UNIQUE REFERENCES revisions,
    state         TEXT NOT NULL DEFAULT 'queued', -- Then running, and ended or canceled.
    lease         TEXT UNIQUE,
    token_id      BIGINT REFERENCES tokens,
    expires_at    TIMESTAMPTZ,
    lost_attempts INTEGER NOT NULL DEFAULT 0
);

CREATE INDEX jobs_queued ON jobs (id) WHERE state = 'queued';
CREATE INDEX jobs_running ON jobs (expires_at) WHERE state = 'running';

-- What was answered to a request with an Idempotency-Key.
CREATE TABLE replies (
    token_id    BIGINT NOT NULL REFERENCES tokens,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    status      INTEGER NOT NULL,
    location    TEXT,
    body        JSON NOT NULL,
    created_at  TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (token_id, key)
);

CREATE INDEX replies_by_age ON replies (created_at);
