#include "server/store/changes.h"

#include "server/store/query.h"

#define MAX_MISSES "8"

#define IS_SHOWN " AND kind <> '" CHANGE_REDEFINITION "'"
#define UNCLAIMED "stale_from IS NOT NULL AND (claimed_until IS NULL OR claimed_until < $1)"

bool store_has_stale_track(Transaction *transaction)
{
    return query_integer(transaction,
                         SQL("SELECT id FROM tracks WHERE " UNCLAIMED " LIMIT 1", NOW));
}

Claim store_claim_track(Transaction *transaction, int seconds)
{
    g_autoptr(json_t) row = query_row(
        transaction,
        SQL("UPDATE tracks SET claimed_until = $2 WHERE id = (SELECT id FROM tracks "
            "WHERE " UNCLAIMED
            " ORDER BY claimed_until NULLS FIRST, id LIMIT 1 FOR UPDATE SKIP LOCKED)"
            " RETURNING id, branch_id, stale_from,"
            " (SELECT project_id FROM branches WHERE branches.id = branch_id) AS project_id",
            NOW, FROM_NOW(seconds)));
    if (row)
        query_send(transaction, SQL("UPDATE tracks SET touched_from = NULL WHERE id = $1",
                                    INTEGER(json_get_integer(row, "id"))));

    return (Claim){ json_get_integer(row, "project_id"), json_get_integer(row, "branch_id"),
                    json_get_integer(row, "id"), json_get_integer(row, "stale_from") };
}

bool store_is_branch_stale(Transaction *transaction, gint64 branch_id)
{
    return query_integer(
        transaction, SQL("SELECT id FROM tracks WHERE branch_id = $1 AND stale_from IS NOT NULL",
                         INTEGER(branch_id)));
}

static void take_latest(const Value *columns, void *latest)
{
    g_hash_table_insert(latest, GINT_TO_POINTER(columns[0].integer),
                        GSIZE_TO_POINTER(columns[1].integer));
}

GHashTable *store_find_last_changes(Transaction *transaction, const Track *track, gint64 from,
                                    gint64 before)
{
    GHashTable *latest = g_hash_table_new(NULL, NULL);
    query_each(
        transaction,
        SQL("SELECT series, max(position) FROM changes WHERE track_id = $1 AND position >= $2"
            " AND position < $3 AND ($4 OR kind = '" CHANGE_DRIFT "') GROUP BY series",
            INTEGER(track->id), INTEGER(from), INTEGER(before), FLAG(track->is_imported)),
        take_latest, latest);
    return latest;
}

bool store_keep_changes(Transaction *transaction, const Claim *claim, gint64 from, gint64 to,
                        const GArray *shifts)
{
    gint64 touched = query_integer(
        transaction, SQL("SELECT COALESCE(touched_from, $2) FROM tracks WHERE id = $1",
                         INTEGER(claim->track_id), INTEGER(G_MAXINT64)));
    gint64 stale = MIN(to, touched);

    query_send(transaction, SQL("DELETE FROM changes WHERE track_id = $1 AND position >= $2"
                                " AND position < $3",
                                INTEGER(claim->track_id), INTEGER(from), INTEGER(stale)));
    for (const Shift *shift = (Shift *)shifts->data; shift < (Shift *)shifts->data + shifts->len;
         shift++)
        if (shift->position < stale)
            query_send(transaction,
                       SQL("INSERT INTO changes (track_id, position, kind, series, since_position,"
                           " value_before, value_after) VALUES ($1, $2, $3, $4, $5, $6, $7)"
                           " ON CONFLICT DO NOTHING",
                           INTEGER(claim->track_id), INTEGER(shift->position), TEXT(shift->kind),
                           INTEGER(shift->series), INTEGER(shift->since), REAL(shift->before),
                           REAL(shift->after)));

    query_send(
        transaction,
        SQL("UPDATE tracks SET stale_from = NULLIF($2, $3), claimed_until = $4 WHERE id = $1",
            INTEGER(claim->track_id), INTEGER(stale), INTEGER(G_MAXINT64), FROM_NOW(-1)));
    transaction_announce(transaction, TOPIC_CHANGES, claim->project_id);
    return stale == G_MAXINT64;
}

#define HASH_AT(position)                                                     \
    "(SELECT hash FROM places CROSS JOIN commits WHERE places.branch_id = $2" \
    " AND places.position = changes." position " AND id = commit_id)"

#define SELECT_CHANGES                                                        \
    "SELECT kind, position, " HASH_AT("position") " AS \"commit\", " HASH_AT( \
        "since_position") " AS since, value_before AS before, value_after AS after FROM changes"

/* SQLite takes changes_by_series only for a query that needs no other column. */
json_t *store_list_series_changes(Transaction *transaction, const Track *track, int series)
{
    return query_rows(transaction,
                      SQL(SELECT_CHANGES " WHERE track_id = $1 AND series = $3" IS_SHOWN
                                         " AND position IN (SELECT position FROM changes"
                                         "  WHERE track_id = $1 AND series = $3) ORDER BY position",
                          INTEGER(track->id), INTEGER(track->branch_id), INTEGER(series)));
}

#define OF_BRANCH \
    "track_id IN (SELECT id FROM tracks WHERE branch_id = $1) AND position < $2" IS_SHOWN

json_t *store_list_change_groups(Transaction *transaction, gint64 branch_id, Page page)
{
    return query_rows(transaction,
                      SQL("SELECT position AS id, track_id, kind, min(since_position) AS since"
                          " FROM changes WHERE " OF_BRANCH " AND position >= (SELECT min(position)"
                          "  FROM (SELECT DISTINCT position FROM changes WHERE " OF_BRANCH
                          "   ORDER BY position DESC LIMIT $3) AS latest)"
                          " GROUP BY track_id, position, kind"
                          " ORDER BY position DESC, kind DESC, track_id DESC",
                          INTEGER(branch_id), INTEGER(page.before), INTEGER(page.limit)));
}

static void take_shift(const Value *columns, void *shifts)
{
    Shift shift = { .series = (int)columns[0].integer,
                    .before = columns[1].real,
                    .after = columns[2].real };
    g_array_append_val(shifts, shift);
}

GArray *store_read_change_group(Transaction *transaction, const json_t *group)
{
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(Shift));
    query_each(transaction,
               SQL("SELECT series, value_before, value_after FROM changes"
                   " WHERE track_id = $1 AND position = $2 AND kind = $3",
                   INTEGER(json_get_integer(group, "track_id")),
                   INTEGER(json_get_integer(group, "id")), TEXT(json_get_text(group, "kind"))),
               take_shift, shifts);
    return shifts;
}

#define COMMITS_OF_BRANCH " FROM places CROSS JOIN commits WHERE branch_id = $1 AND id = commit_id"

json_t *store_count_suspects(Transaction *transaction, gint64 branch_id, gint64 since,
                             gint64 position)
{
    return query_row(transaction,
                     SQL("SELECT count(*) AS suspects,"
                         " count(CASE WHEN state = 'queued' AND position < $3 THEN 1 END) AS "
                         "queued" COMMITS_OF_BRANCH " AND position > $2 AND position <= $3",
                         INTEGER(branch_id), INTEGER(since), INTEGER(position)));
}

json_t *store_list_steps(Transaction *transaction, const Track *track)
{
    return query_rows(transaction,
                      SQL("SELECT DISTINCT since_position AS since, position FROM changes"
                          " WHERE track_id = $1 AND kind <> '" CHANGE_DRIFT
                          "' ORDER BY position DESC",
                          INTEGER(track->id)));
}

#define ITS_SEARCH " FROM searches WHERE track_id = $2 AND searches.commit_id = commits.id"
#define MAY_GIVE_RESULT                                                     \
    " AND is_confirmed AND COALESCE(state, '') NOT IN ('failed', 'queued')" \
    " AND (SELECT misses FROM tracks WHERE tracks.id = $2) < " MAX_MISSES   \
    " AND NOT EXISTS (SELECT 1" ITS_SEARCH " AND is_answered)"

json_t *store_find_midpoint(Transaction *transaction, const Track *track, gint64 since,
                            gint64 position)
{
    return query_row(transaction, SQL("SELECT id, hash, state" COMMITS_OF_BRANCH MAY_GIVE_RESULT
                                      " AND position > $3 AND position < $4"
                                      " ORDER BY COALESCE((SELECT tries" ITS_SEARCH "), 0),"
                                      " abs(2 * position - $3 - $4), position LIMIT 1",
                                      INTEGER(track->branch_id), INTEGER(track->id), INTEGER(since),
                                      INTEGER(position)));
}

json_t *store_find_unblamed(Transaction *transaction, const Track *track, gint64 since,
                            gint64 position)
{
    return query_row(transaction,
                     SQL("SELECT id, hash, parent, title" COMMITS_OF_BRANCH " AND position = $3"
                         " AND is_confirmed AND blame IS NULL"
                         " AND parent = (SELECT hash" COMMITS_OF_BRANCH " AND position = $2)",
                         INTEGER(track->branch_id), INTEGER(since), INTEGER(position)));
}

json_t *store_find_bridge(Transaction *transaction, const Track *track)
{
    return query_row(transaction,
                     SQL("SELECT id, hash, state" COMMITS_OF_BRANCH MAY_GIVE_RESULT
                         " AND position = (SELECT max((SELECT max(position) FROM points WHERE "
                         "track_id = tracks.id))"
                         "  FROM tracks JOIN environments ON environments.id = environment_id"
                         "  WHERE branch_id = $1 AND tracks.id <> $2 AND NOT imported)"
                         " AND position < (SELECT min(position) FROM points WHERE track_id = $2)",
                         INTEGER(track->branch_id), INTEGER(track->id)));
}

void store_note_search(Transaction *transaction, gint64 track_id, gint64 commit_id,
                       bool is_answered)
{
    query_send(transaction, SQL("INSERT INTO searches (track_id, commit_id, tries, is_answered)"
                                " VALUES ($1, $2, 1, $3) ON CONFLICT (track_id, commit_id)"
                                " DO UPDATE SET tries = searches.tries + 1, is_answered = $3",
                                INTEGER(track_id), INTEGER(commit_id), FLAG(is_answered)));
    if (!is_answered)
        query_send(transaction,
                   SQL("UPDATE tracks SET misses = misses + 1 WHERE id = $1", INTEGER(track_id)));
}
