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
