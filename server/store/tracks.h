/* tracks.h - a track is one branch in one environment, and its points are the commits that have a
 * snapshot there. A change to its points leaves it stale, until its changes are found again. */
#pragma once

#include "server/store/snapshots.h"

#define TOPIC_HISTORY "history" /* A track is stale, or a branch was pushed. */

typedef struct {
    gint64 id, branch_id, environment_id;
    char *environment;
    bool is_imported;
} Track;

/* Of Track, the one last used first. */
GArray *store_list_tracks(Transaction *transaction, gint64 branch_id);

/* A snapshot has changed: these make it a point wherever its commit has a place. */
void store_track_tree(Transaction *transaction, gint64 project_id, const char *tree,
                      const Snapshot *snapshot);
void store_track_commit(Transaction *transaction, gint64 commit_id, const Snapshot *snapshot);

/* Places have changed: they were added, moved on by one, or removed. */
void store_track_places(Transaction *transaction, gint64 branch_id, gint64 from, gint64 to);
void store_shift_points(Transaction *transaction, gint64 branch_id, gint64 from);
void store_prune_points(Transaction *transaction, gint64 branch_id, gint64 from);

/* Has the changes found again: around a commit, or all of a project's. */
void store_review_commit(Transaction *transaction, gint64 commit_id);
void store_review_project(Transaction *transaction, gint64 project_id);
