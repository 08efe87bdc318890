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
    payload    JSON,                            -- Forgotten at the end.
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
CREATE INDEX outbox_by_age ON outbox (ended_at) WHERE ended_at IS NOT NULL;
