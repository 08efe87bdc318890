/* snapshots.h - the numbers of one tree, or of one commit's uploads, in one environment. */
#pragma once

#include "core/formats/formats.h"
#include "core/history/cell.h"
#include "server/store/database.h"

#define CASE_AWAITED "awaited" /* Its tare.yml has it, but no worker has sent its result. */
#define CASE_FAILED "failed"   /* A revision ran it, and got no result. */
#define CASE_DONE "done"

typedef struct {
    gint64 id, environment_id;
    char *environment;
    bool is_imported;

    /* Uploads for a review stand apart from the commit's own, by their base. Those that are only
     * kept off the branches have the commit itself. 0 and NULL for all others. */
    gint64 base_id;
    char *base;

    /* What became of some benchmarks, by name: one of the words above or, for a failure, the
     * number of the first series of the upload that reported it. */
    json_t *cases;

    GByteArray *blocks; /* A bit for each that it has. */
    Block last_read;
    bool has_read;
} Snapshot;

void snapshot_free(Snapshot *snapshot);
bool snapshot_has_failure(const Snapshot *snapshot, const char *name);

/* The project's environment of that name and kind, which is added if need be. */
gint64 store_open_environment(Transaction *transaction, gint64 project_id, const char *name,
                              bool is_imported);
gint64 store_find_measured_environment(Transaction *transaction, gint64 project_id,
                                       const char *name);

/* Those measured on the tree, which may be NULL, and those imported for the commit: the one last
 * used first. */
GPtrArray *store_list_snapshots(Transaction *transaction, const char *tree, gint64 commit_id);

/* Those measured on a tree that need not be a commit's. */
GPtrArray *store_list_tree_snapshots(Transaction *transaction, gint64 project_id, const char *tree);

/* The snapshot of the tree or else of the commit, which is added if need be and counts as used.
 * NULL only if the transaction is spoiled. */
Snapshot *store_open_snapshot(Transaction *transaction, gint64 environment_id, const char *tree,
                              gint64 commit_id, gint64 base_id);

typedef struct {
    const GPtrArray *measurements;
    const int *series; /* The number of each. */
    bool replaces;     /* Else its samples join those that the series has here. */
    guint32 definition;
    bool is_provisional; /* Then it replaces only what is provisional too. */
    bool is_optional;
} Addition;

/* Also stores the snapshot's `cases`. */
void store_add_to_snapshot(Transaction *transaction, Snapshot *snapshot, const Addition *addition);

/* Stores its `cases` alone. */
void store_set_cases(Transaction *transaction, const Snapshot *snapshot);

/* In the order of their series. */
GArray *store_read_cells(Transaction *transaction, const Snapshot *snapshot);

/* Borrowed until the next call for this snapshot; NULL if it has no such cell. */
const GArray *store_read_samples(Transaction *transaction, Snapshot *snapshot, int series);

/* The same from any snapshot, for the caller to keep. */
GArray *store_copy_samples(Transaction *transaction, gint64 environment_id, gint64 snapshot_id,
                           int series);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)
