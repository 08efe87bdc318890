-- Whole results, for workers to reuse.
CREATE TABLE results (
    project_id BIGINT NOT NULL REFERENCES projects,
    key        TEXT NOT NULL,
    reusable   BOOLEAN NOT NULL,
    document   JSON NOT NULL,
    PRIMARY KEY (project_id, key)
);

CREATE TABLE commits (
    project_id BIGINT NOT NULL REFERENCES projects,
    hash       TEXT NOT NULL,
    tree       TEXT NOT NULL,
    PRIMARY KEY (project_id, hash)
) /* clustered */;

-- The numbers that readers ask for. Names are stored once, in a series and a snapshot, so that a
-- median costs two small integers and its value.
CREATE TABLE series (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    benchmark  TEXT NOT NULL,
    metric     TEXT NOT NULL,
    unit       TEXT NOT NULL,
    UNIQUE (project_id, benchmark, metric)
);

-- One tree in one environment.
CREATE TABLE snapshots (
    id          BIGSERIAL PRIMARY KEY,
    project_id  BIGINT NOT NULL REFERENCES projects,
    tree        TEXT NOT NULL,
    environment TEXT NOT NULL,
    updated_at  TIMESTAMPTZ NOT NULL,
    UNIQUE (project_id, tree, environment)
);

CREATE TABLE medians (
    snapshot_id BIGINT NOT NULL REFERENCES snapshots,
    series_id   BIGINT NOT NULL REFERENCES series,
    value       DOUBLE PRECISION NOT NULL,
    reusable    BOOLEAN NOT NULL,
    PRIMARY KEY (snapshot_id, series_id)
) /* clustered */;
