-- Results, and the history that they make. docs/reference/internals.md explains the layout.

-- Whole results, for workers to reuse.
CREATE TABLE results (
    project_id BIGINT NOT NULL REFERENCES projects,
    key        TEXT NOT NULL,
    reusable   BOOLEAN NOT NULL,
    document   JSON NOT NULL,
    PRIMARY KEY (project_id, key)
);

-- NULL: the default branch and the trusted ones.
ALTER TABLE projects ADD COLUMN followed_branches JSON;

-- How the following of a project's branches stands.
CREATE TABLE histories (
    project_id  BIGINT PRIMARY KEY REFERENCES projects,
    rules       TEXT,                          -- The default branch's tare.yml.
    is_pushed   BOOLEAN NOT NULL DEFAULT FALSE, -- Since it was last fetched.
    followed_at TIMESTAMPTZ,
    error       TEXT                           -- Why it could not be fetched.
);

CREATE TABLE commits (
    id          BIGSERIAL PRIMARY KEY,
    project_id  BIGINT NOT NULL REFERENCES projects,
    hash        TEXT NOT NULL,   -- As short as an upload gave it, until the whole is known.
    tree        TEXT,
    parent      TEXT,
    title       TEXT,
    author      TEXT,
    time        BIGINT,          -- Of the commit, in seconds.
    depth       BIGINT,          -- How many first parents it has, if an upload said so.
    seen_at     BIGINT NOT NULL,
    state       TEXT,            -- Of its measuring: queued, measured or failed.
    error       TEXT,
    blame       BIGINT REFERENCES revisions, -- Weighs it against its parent.
    UNIQUE (project_id, hash)
);

CREATE INDEX commits_by_tree ON commits (project_id, tree) WHERE tree IS NOT NULL;

CREATE INDEX commits_by_parent ON commits (project_id, parent) WHERE parent IS NOT NULL;
CREATE INDEX revisions_by_tree ON revisions (project_id, tree);

CREATE TABLE series (
    project_id       BIGINT NOT NULL REFERENCES projects,
    number           INTEGER NOT NULL, -- From 1, without gaps.
    benchmark        TEXT NOT NULL,
    metric           TEXT NOT NULL,
    unit             TEXT NOT NULL,
    higher_is_better BOOLEAN NOT NULL, -- Of its imported values.
    authority        INTEGER NOT NULL DEFAULT 0, -- Who said so: see server/store/series.h.
    threshold        DOUBLE PRECISION, -- NULL in these two: the metric's own.
    decides          BOOLEAN,
    former           INTEGER,          -- The series that it continues.
    is_former        BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (project_id, number),
    UNIQUE (project_id, benchmark, metric)
) /* clustered */;

CREATE TABLE renames (
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    former     TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
) /* clustered */;

CREATE TABLE environments (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    imported   BOOLEAN NOT NULL,
    UNIQUE (project_id, name, imported)
);

-- All that is known in one environment: of a tree if it was measured, of a commit if imported.
CREATE TABLE snapshots (
    id             BIGSERIAL PRIMARY KEY,
    environment_id BIGINT NOT NULL REFERENCES environments,
    tree           TEXT,
    commit_id      BIGINT REFERENCES commits,
    base_id        BIGINT NOT NULL DEFAULT 0, -- Unless 0, it is no part of any history.
    blocks         BYTEA, -- A bit for each block that it has.
    cases          JSON,  -- See server/store/snapshots.h.
    updated_at     TIMESTAMPTZ NOT NULL
);

CREATE UNIQUE INDEX snapshots_by_tree ON snapshots (tree, environment_id) WHERE tree IS NOT NULL;
CREATE UNIQUE INDEX snapshots_by_commit ON snapshots (commit_id, environment_id, base_id)
    WHERE commit_id IS NOT NULL;

-- The medians of 32 series (core/history/cell.h). By this key an upload touches one page for each
-- block, and a series' history lies in one run of pages.
CREATE TABLE blocks (
    environment_id BIGINT NOT NULL,
    number         INTEGER NOT NULL,
    snapshot_id    BIGINT NOT NULL,
    cells          BYTEA NOT NULL,
    PRIMARY KEY (environment_id, number, snapshot_id)
) /* clustered */;

-- For those cells of a block that have more than one.
CREATE TABLE samples (
    snapshot_id BIGINT NOT NULL,
    block       INTEGER NOT NULL,
    content     BYTEA NOT NULL,
    PRIMARY KEY (snapshot_id, block)
);

CREATE TABLE branches (
    id         BIGSERIAL PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT, -- NULL for a default branch that nobody has named yet.
    is_default BOOLEAN NOT NULL,
    UNIQUE (project_id, name)
);

-- The order of a branch. The commit is in the key so that positions can shift in one statement.
CREATE TABLE places (
    branch_id    BIGINT NOT NULL REFERENCES branches,
    position     BIGINT NOT NULL,
    commit_id    BIGINT NOT NULL REFERENCES commits,
    is_confirmed BOOLEAN NOT NULL, -- A worker saw it there; else an upload said so.
    PRIMARY KEY (branch_id, position, commit_id)
) /* clustered */;

CREATE UNIQUE INDEX places_by_commit ON places (commit_id, branch_id);

-- One branch in one environment.
CREATE TABLE tracks (
    id             BIGSERIAL PRIMARY KEY,
    branch_id      BIGINT NOT NULL REFERENCES branches,
    environment_id BIGINT NOT NULL REFERENCES environments,
    stale_from     BIGINT,          -- The position from which its changes must be found again.
    touched_from   BIGINT,          -- The same, for what has changed since it was claimed.
    claimed_until  TIMESTAMPTZ,     -- By a server that is finding them.
    misses         INTEGER NOT NULL DEFAULT 0, -- Searches declined since its last result.
    updated_at     TIMESTAMPTZ NOT NULL,
    UNIQUE (branch_id, environment_id)
);

CREATE INDEX tracks_stale ON tracks (id) WHERE stale_from IS NOT NULL;

CREATE TABLE points (
    track_id    BIGINT NOT NULL REFERENCES tracks,
    position    BIGINT NOT NULL,
    commit_id   BIGINT NOT NULL,
    snapshot_id BIGINT NOT NULL,
    PRIMARY KEY (track_id, position, commit_id)
) /* clustered */;

-- The commits that bisection has asked for. A worker of another environment declines.
CREATE TABLE searches (
    track_id    BIGINT NOT NULL REFERENCES tracks,
    commit_id   BIGINT NOT NULL REFERENCES commits,
    tries       INTEGER NOT NULL,
    is_answered BOOLEAN NOT NULL,
    PRIMARY KEY (track_id, commit_id)
) /* clustered */;

CREATE TABLE changes (
    track_id       BIGINT NOT NULL REFERENCES tracks,
    position       BIGINT NOT NULL,
    kind           TEXT NOT NULL, -- step, drift or redefinition.
    series         INTEGER NOT NULL,
    since_position BIGINT NOT NULL, -- Of the last point before it.
    value_before   DOUBLE PRECISION NOT NULL,
    value_after    DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (track_id, position, kind, series)
) /* clustered */;

CREATE INDEX changes_by_series ON changes (track_id, series, position);
