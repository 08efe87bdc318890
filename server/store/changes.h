/* changes.h - where series stepped or drifted, and which stale track is to be looked at next. */
#pragma once

#include "server/store/page.h"
#include "server/store/tracks.h"

#define TOPIC_CHANGES "changes %" G_GINT64_FORMAT /* A track of that project was looked at. */

#define CHANGE_STEP "step"
#define CHANGE_DRIFT "drift"
#define CHANGE_REDEFINITION "redefinition" /* Never shown: it marks a stretch to bisect. */

typedef struct {
    int series;
    const char *kind;
    gint64 since, position; /* It happened after the first of these commits, up to the second. */
    double before, after;
} Shift;

/* A stale track, while one server looks at it. */
typedef struct {
    gint64 project_id, branch_id, track_id; /* 0 if there is none. */
    gint64 stale_from;
} Claim;

bool store_has_stale_track(Transaction *transaction);
Claim store_claim_track(Transaction *transaction, int seconds);

/* Whether some of the branch's changes are yet to be found. */
bool store_is_branch_stale(Transaction *transaction, gint64 branch_id);

/* From each series to the position of its last change in that stretch: in a measured track, of its
 * last drift. */
GHashTable *store_find_last_changes(Transaction *transaction, const Track *track, gint64 from,
                                    gint64 before);

/* Replaces the changes from one position until another, and ends the claim. The track is stale from
 * `to` on, unless that is the greatest integer. If its points have moved meanwhile, what lies past
 * the move is not kept. Returns whether the track is now fresh. */
bool store_keep_changes(Transaction *transaction, const Claim *claim, gint64 from, gint64 to,
                        const GArray *shifts);

/* Rows of {kind, position, commit, since, before, after}. */
json_t *store_list_series_changes(Transaction *transaction, const Track *track, int series);

/* One row for each commit, environment and kind, the latest first: {id: its position, track_id,
 * kind, since}. The page's limit counts commits. */
json_t *store_list_change_groups(Transaction *transaction, gint64 branch_id, Page page);

/* Of Shift. */
GArray *store_read_change_group(Transaction *transaction, const json_t *group);

/* Of the commits after `since` and up to `position`: {suspects: how many, queued: how many}. */
json_t *store_count_suspects(Transaction *transaction, gint64 branch_id, gint64 since,
                             gint64 position);

/* Rows of {since, position} for each stretch with a step or a redefinition, the latest first. */
json_t *store_list_steps(Transaction *transaction, const Track *track);

/* The confirmed commit nearest to the middle of that stretch that may still give a result in the
 * track's environment: {id, hash, state}, or NULL. One that was declined comes after the others. */
json_t *store_find_midpoint(Transaction *transaction, const Track *track, gint64 since,
                            gint64 position);

/* {id, hash, parent} of the commit there, if a worker confirmed that the one at `since` is its
 * parent and it has no blame yet. */
json_t *store_find_unblamed(Transaction *transaction, const Track *track, gint64 since,
                            gint64 position);

/* {id, hash, state} of the last commit measured in another environment, if that comes before all of
 * this track and may still give a result in it. */
json_t *store_find_bridge(Transaction *transaction, const Track *track);

/* A job that sought the commit for the track has ended. Unless a worker of its environment
 * answered, the commit may be sought again; but after too many such misses none is, until the track
 * has a new result and so shows that its environment lives. */
void store_note_search(Transaction *transaction, gint64 track_id, gint64 commit_id,
                       bool is_answered);
