-- Browsers' sessions, logs and outgoing webhooks.

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    token_id   BIGINT NOT NULL REFERENCES tokens, -- The session can do what this can, while it can.
    expires_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE sign_in_links (
    hash       TEXT PRIMARY KEY,
    expires_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE log_chunks (
    revision_id BIGINT NOT NULL REFERENCES revisions,
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,   -- The worker's, so that a chunk can be sent twice.
    total       BIGINT NOT NULL, -- The log's size, up to and with this chunk.
    step        TEXT NOT NULL,
    text        TEXT NOT NULL,
    PRIMARY KEY (revision_id, number),
    UNIQUE (revision_id, name)
);

-- When its log, and the profiles in its report, were removed.
ALTER TABLE revisions ADD COLUMN expired_at TIMESTAMPTZ;

CREATE INDEX revisions_to_expire ON revisions (ended_at) WHERE expired_at IS NULL;

-- Addresses that hear of each report. One that is removed keeps its row, emptied: SQLite would
-- give its id to the next, and with that its undelivered messages.
CREATE TABLE hooks (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    url        TEXT, -- Sealed by the vault, since a chat service's address is its secret.
    secret     TEXT, -- Sealed too.
    created_at TIMESTAMPTZ NOT NULL
);

CREATE INDEX hooks_by_project ON hooks (project_id, id);
