-- The outbox, and the review systems that projects are connected to.

-- A lane delivers one message at a time. It is taken, or paused by a rate limit, until free_at.
CREATE TABLE lanes (
    name    TEXT PRIMARY KEY,
    holder  TEXT, -- The server that is delivering.
    free_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE outbox (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    lane       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    payload    JSON,                            -- Forgotten once it is delivered.
    state      TEXT NOT NULL DEFAULT 'waiting', -- Then sending, and delivered or failed.
    attempts   INTEGER NOT NULL DEFAULT 0,
    error      TEXT,
    created_at TIMESTAMPTZ NOT NULL,
    due_at     TIMESTAMPTZ NOT NULL,
    ended_at   TIMESTAMPTZ
);

CREATE INDEX outbox_due ON outbox (due_at) WHERE ended_at IS NULL;
CREATE INDEX outbox_by_subject ON outbox (lane, kind, subject) WHERE ended_at IS NULL;
CREATE INDEX outbox_by_project ON outbox (project_id, id);
CREATE INDEX outbox_undelivered ON outbox (project_id, id) WHERE state <> 'delivered';
CREATE INDEX outbox_by_age ON outbox (ended_at) WHERE ended_at IS NOT NULL;

CREATE TABLE review_systems (
    project_id BIGINT PRIMARY KEY REFERENCES projects,
    stamp      TEXT NOT NULL, -- Random, and new with each change of the settings.
    settings   JSON NOT NULL,
    secrets    TEXT NOT NULL, -- Sealed by the vault, like the next.
    memory     TEXT,          -- What the system has told us: our account, passing tokens.
    checked    JSON,          -- What the check of the settings found.
    polled_at  BIGINT NOT NULL -- By the system's clock, in seconds.
);

ALTER TABLE reviews ADD COLUMN review_state TEXT NOT NULL DEFAULT 'open'; -- Or merged, or closed.
ALTER TABLE reviews ADD COLUMN review_url TEXT;
ALTER TABLE reviews ADD COLUMN review_author TEXT;
ALTER TABLE reviews ADD COLUMN landed_commit TEXT;
ALTER TABLE reviews ADD COLUMN landed_with TEXT; -- Or ongoing, or failed.

CREATE INDEX reviews_by_state ON reviews (project_id, review_state, id);
CREATE INDEX reviews_by_landing ON reviews (project_id, landed_commit, key)
    WHERE landed_commit IS NOT NULL;

-- What has been read from a review in its system, and what has been posted there.
CREATE TABLE threads (
    project_id BIGINT NOT NULL REFERENCES projects,
    review     TEXT NOT NULL,
    document   JSON NOT NULL,
    PRIMARY KEY (project_id, review)
);

ALTER TABLE revisions ADD COLUMN receiver TEXT; -- What takes its status: a commit, or a diff's id.
ALTER TABLE revisions ADD COLUMN head_ref TEXT; -- Must hold the requested head.
ALTER TABLE revisions ADD COLUMN approved BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE revisions ADD COLUMN awaits_approval BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE revisions ADD COLUMN accepted JSON;
ALTER TABLE revisions ADD COLUMN pending_since TIMESTAMPTZ; -- NULL if it never had a job.
ALTER TABLE patches ADD COLUMN stack JSON; -- The patches below it, if its base may be unpushed.

CREATE INDEX revisions_by_receiver ON revisions (project_id, receiver) WHERE receiver IS NOT NULL;
