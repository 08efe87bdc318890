#include "server/store/tracks.h"

#include "server/store/query.h"

#define LOWER(column, value) \
    column " = CASE WHEN tracks." column " < " value " THEN tracks." column " ELSE " value " END"
#define STALE_FROM(position) LOWER("stale_from", position) ", " LOWER("touched_from", position)

#define OF_BRANCH "track_id IN (SELECT id FROM tracks WHERE branch_id = $1)"

static void take_track(const Value *columns, void *tracks)
{
    Track track = { columns[0].integer, columns[1].integer, columns[2].integer,
                    g_strdup(columns[3].text), columns[4].integer };
    g_array_append_val(tracks, track);
}

static void track_clear(void *track)
{
    g_free(((Track *)track)->environment);
}

GArray *store_list_tracks(Transaction *transaction, gint64 branch_id)
{
    GArray *tracks = g_array_new(FALSE, FALSE, sizeof(Track));
    g_array_set_clear_func(tracks, track_clear);

    query_each(transaction,
               SQL("SELECT tracks.id, branch_id, environment_id, name, imported FROM tracks"
                   " JOIN environments ON environments.id = environment_id WHERE branch_id = $1"
                   " ORDER BY updated_at DESC, tracks.id DESC",
                   INTEGER(branch_id)),
               take_track, tracks);
    return tracks;
}

typedef struct {
    gint64 branch_id, position, commit_id, snapshot_id, environment_id;
} NewPoint;

static void take_point(const Value *columns, void *points)
{
    NewPoint point = { columns[0].integer, columns[1].integer, columns[2].integer,
                       columns[3].integer, columns[4].integer };
    g_array_append_val(points, point);
}

/* A track counts as used when its snapshots were, so that placing old results does not revive it.
 */
static void add_point(Transaction *transaction, const NewPoint *point)
{
    query_send(transaction,
               SQL("INSERT INTO tracks (branch_id, environment_id, stale_from, updated_at)"
                   " VALUES ($1, $2, $3, (SELECT updated_at FROM snapshots WHERE id = $4))"
                   " ON CONFLICT (branch_id, environment_id) DO UPDATE SET misses = 0,"
                   " updated_at = CASE WHEN tracks.updated_at > excluded.updated_at"
                   " THEN tracks.updated_at ELSE excluded.updated_at END, " STALE_FROM("$3"),
                   INTEGER(point->branch_id), INTEGER(point->environment_id),
                   INTEGER(point->position), INTEGER(point->snapshot_id)));
    query_send(transaction,
               SQL("INSERT INTO points (track_id, position, commit_id, snapshot_id) VALUES"
                   " ((SELECT id FROM tracks WHERE branch_id = $1 AND environment_id = $2),"
                   " $3, $4, $5) ON CONFLICT DO NOTHING",
                   INTEGER(point->branch_id), INTEGER(point->environment_id),
                   INTEGER(point->position), INTEGER(point->commit_id),
                   INTEGER(point->snapshot_id)));
}

static void add_points(Transaction *transaction, Query query)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(NewPoint));
    query_each(transaction, query, take_point, points);

    for (guint i = 0; i < points->len; i++)
        add_point(transaction, &g_array_index(points, NewPoint, i));
    if (points->len > 0)
        transaction_announce(transaction, TOPIC_HISTORY);
}

void store_track_tree(Transaction *transaction, gint64 project_id, const char *tree,
                      const Snapshot *snapshot)
{
    add_points(transaction,
               SQL("SELECT branch_id, position, commit_id, $3, $4 FROM commits CROSS JOIN places"
                   " WHERE project_id = $1 AND tree = $2 AND commit_id = id AND is_confirmed",
                   INTEGER(project_id), TEXT(tree), INTEGER(snapshot->id),
                   INTEGER(snapshot->environment_id)));
}

void store_track_commit(Transaction *transaction, gint64 commit_id, const Snapshot *snapshot)
{
    add_points(transaction,
               SQL("SELECT branch_id, position, commit_id, $2, $3 FROM places WHERE commit_id = $1",
                   INTEGER(commit_id), INTEGER(snapshot->id), INTEGER(snapshot->environment_id)));
}

#define POINT_COLUMNS "SELECT branch_id, position, places.commit_id, snapshots.id, environment_id"
#define IN_RANGE " WHERE branch_id = $1 AND position BETWEEN $2 AND $3"

void store_track_places(Transaction *transaction, gint64 branch_id, gint64 from, gint64 to)
{
    add_points(
        transaction,
        SQL(POINT_COLUMNS
            " FROM places CROSS JOIN snapshots" IN_RANGE
            " AND snapshots.commit_id = places.commit_id AND base_id = 0 UNION ALL " POINT_COLUMNS
            " FROM places CROSS JOIN commits CROSS JOIN snapshots CROSS JOIN environments" IN_RANGE
            " AND commits.id = places.commit_id AND snapshots.tree = commits.tree"
            " AND is_confirmed AND environments.id = environment_id"
            " AND environments.project_id = commits.project_id",
            INTEGER(branch_id), INTEGER(from), INTEGER(to)));
}

/* Changes are kept by position, so from here on they would name other commits. */
static void forget_changes(Transaction *transaction, gint64 branch_id, gint64 from)
{
    query_send(transaction, SQL("DELETE FROM changes WHERE " OF_BRANCH " AND position >= $2",
                                INTEGER(branch_id), INTEGER(from)));
    query_send(transaction, SQL("UPDATE tracks SET " STALE_FROM("$2") " WHERE branch_id = $1",
                                INTEGER(branch_id), INTEGER(from)));
    transaction_announce(transaction, TOPIC_HISTORY);
}

void store_shift_points(Transaction *transaction, gint64 branch_id, gint64 from)
{
    query_send(transaction, SQL("UPDATE points SET position = position + 1 WHERE " OF_BRANCH
                                " AND position >= $2",
                                INTEGER(branch_id), INTEGER(from)));
    forget_changes(transaction, branch_id, from);
}

void store_prune_points(Transaction *transaction, gint64 branch_id, gint64 from)
{
    g_autoptr(json_t) pruned = query_rows(
        transaction,
        SQL("DELETE FROM points WHERE " OF_BRANCH " AND position >= $2 AND NOT EXISTS"
            " (SELECT 1 FROM places WHERE branch_id = $1 AND places.position = points.position"
            "  AND places.commit_id = points.commit_id) RETURNING position",
            INTEGER(branch_id), INTEGER(from)));

    gint64 first = G_MAXINT64;
    for (size_t i = 0; i < json_array_size(pruned); i++)
        first = MIN(first, json_get_integer(json_array_get(pruned, i), "position"));
    if (first < G_MAXINT64)
        forget_changes(transaction, branch_id, first);
}

#define ITS_POSITION \
    "(SELECT position FROM places WHERE commit_id = $1 AND places.branch_id = tracks.branch_id)"

#define STALE_FROM_COMMIT STALE_FROM(ITS_POSITION)

void store_review_commit(Transaction *transaction, gint64 commit_id)
{
    query_send(transaction,
               SQL("UPDATE tracks SET " STALE_FROM_COMMIT
                   " WHERE branch_id IN (SELECT branch_id FROM places WHERE commit_id = $1)"
                   " AND NOT (SELECT imported FROM environments"
                   "  WHERE environments.id = environment_id)"
                   " AND EXISTS (SELECT 1 FROM points WHERE track_id = tracks.id"
                   "  AND points.position >= " ITS_POSITION ")",
                   INTEGER(commit_id)));
    transaction_announce(transaction, TOPIC_HISTORY);
}

void store_review_project(Transaction *transaction, gint64 project_id)
{
    query_send(transaction,
               SQL("UPDATE tracks SET stale_from = 0, touched_from = 0"
                   " WHERE branch_id IN (SELECT id FROM branches WHERE project_id = $1)",
                   INTEGER(project_id)));
    transaction_announce(transaction, TOPIC_HISTORY);
}
