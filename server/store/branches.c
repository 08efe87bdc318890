#include "server/store/branches.h"

#include "server/store/query.h"
#include "server/store/tracks.h"

#define MAX_UNCONFIRMED 1000

gint64 store_find_branch(Transaction *transaction, gint64 project_id, const char *name)
{
    return query_integer(
        transaction,
        SQL("SELECT id FROM branches WHERE project_id = $1 AND (name = $2 OR is_default AND"
            " ($2 IS NULL OR name IS NULL AND $2 IN ('main', 'master', 'trunk')))",
            INTEGER(project_id), TEXT(name)));
}

gint64 store_open_branch(Transaction *transaction, gint64 project_id, const char *name)
{
    gint64 id = store_find_branch(transaction, project_id, name);
    if (id && name)
        query_send(transaction, SQL("UPDATE branches SET name = $2 WHERE id = $1 AND name IS NULL",
                                    INTEGER(id), TEXT(name)));
    if (id)
        return id;

    return query_integer(
        transaction,
        SQL("INSERT INTO branches (project_id, name, is_default) VALUES ($1, $2,"
            " COALESCE($2, 'main') IN ('main', 'master', 'trunk') AND NOT EXISTS"
            " (SELECT id FROM branches WHERE project_id = $1 AND is_default)) RETURNING id",
            INTEGER(project_id), TEXT(name)));
}

gint64 store_name_default_branch(Transaction *transaction, gint64 project_id, const char *name)
{
    /* Uploads that named no branch meant this one, unless others named it. */
    query_send(transaction,
               SQL("UPDATE branches SET name = CASE WHEN EXISTS (SELECT id FROM branches"
                   " WHERE project_id = $1 AND name = $2) THEN '(unnamed)' ELSE $2 END"
                   " WHERE project_id = $1 AND name IS NULL",
                   INTEGER(project_id), TEXT(name)));

    gint64 id = store_open_branch(transaction, project_id, name);
    query_send(transaction, SQL("UPDATE branches SET is_default = (id = $2)"
                                " WHERE project_id = $1 AND is_default <> (id = $2)",
                                INTEGER(project_id), INTEGER(id)));
    return id;
}

json_t *store_list_branches(Transaction *transaction, gint64 project_id)
{
    return query_rows(
        transaction,
        SQL("SELECT id, name, is_default, (SELECT hash FROM commits WHERE commits.id ="
            "  (SELECT commit_id FROM places WHERE branch_id = branches.id"
            "   ORDER BY position DESC LIMIT 1)) AS tip,"
            " (SELECT position FROM places WHERE branch_id = branches.id AND is_confirmed"
            "  ORDER BY position DESC LIMIT 1) AS confirmed"
            " FROM branches WHERE project_id = $1 ORDER BY is_default DESC, id",
            INTEGER(project_id)));
}

gint64 store_find_position(Transaction *transaction, gint64 branch_id, gint64 commit_id)
{
    return query_integer(transaction,
                         SQL("SELECT position FROM places WHERE commit_id = $2 AND branch_id = $1",
                             INTEGER(branch_id), INTEGER(commit_id)));
}

gint64 store_find_branch_of(Transaction *transaction, gint64 commit_id)
{
    return query_integer(transaction,
                         SQL("SELECT id FROM places JOIN branches ON id = branch_id"
                             " WHERE commit_id = $1 ORDER BY is_default DESC, id LIMIT 1",
                             INTEGER(commit_id)));
}

gint64 store_find_commit_at(Transaction *transaction, gint64 branch_id, gint64 position)
{
    return query_integer(transaction,
                         SQL("SELECT commit_id FROM places WHERE branch_id = $1 AND position = $2",
                             INTEGER(branch_id), INTEGER(position)));
}

json_t *store_list_places(Transaction *transaction, gint64 branch_id, Page page)
{
    return query_rows(transaction,
                      SQL("SELECT position AS id, commit_id FROM places WHERE branch_id = $1"
                          " AND position < $2 ORDER BY position DESC LIMIT $3",
                          INTEGER(branch_id), INTEGER(page.before), INTEGER(page.limit)));
}

static gint64 end_of(Transaction *transaction, gint64 branch_id)
{
    return query_integer(
        transaction, SQL("SELECT COALESCE(max(position) + 1, $2) FROM places WHERE branch_id = $1",
                         INTEGER(branch_id), INTEGER(FIRST_POSITION)));
}

/* Before its child; else after its parent, unless that has another child, as after a force-push. */
static gint64 position_by_kin(Transaction *transaction, gint64 branch_id, gint64 commit_id)
{
    gint64 child = query_integer(
        transaction,
        SQL("SELECT position FROM commits AS own CROSS JOIN commits AS child CROSS JOIN places"
            " WHERE own.id = $2 AND child.project_id = own.project_id AND child.parent = own.hash"
            " AND commit_id = child.id AND +branch_id = $1 LIMIT 1",
            INTEGER(branch_id), INTEGER(commit_id)));
    if (child)
        return child;

    return query_integer(
        transaction,
        SQL("SELECT position + 1 FROM commits AS own CROSS JOIN commits AS elder CROSS JOIN places"
            " WHERE own.id = $2 AND elder.project_id = own.project_id AND elder.hash = own.parent"
            " AND commit_id = elder.id AND +branch_id = $1 AND NOT EXISTS"
            " (SELECT id FROM commits AS sibling CROSS JOIN places AS its"
            "  WHERE sibling.project_id = own.project_id AND sibling.parent = own.parent"
            "  AND its.commit_id = sibling.id AND +its.branch_id = $1)",
            INTEGER(branch_id), INTEGER(commit_id)));
}

/* After the last commit that is not known to be later; 0 if all are. */
static gint64 position_by_age(Transaction *transaction, gint64 branch_id, gint64 commit_id)
{
    return query_integer(transaction,
                         SQL("SELECT position + 1 FROM places CROSS JOIN commits AS other"
                             " WHERE branch_id = $1 AND other.id = commit_id AND COALESCE("
                             "  other.depth <= (SELECT depth FROM commits WHERE id = $2),"
                             "  other.time <= (SELECT time FROM commits WHERE id = $2), TRUE)"
                             " ORDER BY position DESC LIMIT 1",
                             INTEGER(branch_id), INTEGER(commit_id)));
}

/* Frees the position, or the one before it, and returns which. */
static gint64 make_room(Transaction *transaction, gint64 branch_id, gint64 position)
{
    gint64 first =
        query_integer(transaction, SQL("SELECT min(position) FROM places WHERE branch_id = $1",
                                       INTEGER(branch_id)));
    if (position <= first)
        return first ? first - 1 : FIRST_POSITION;

    if (store_find_commit_at(transaction, branch_id, position)) {
        query_send(transaction, SQL("UPDATE places SET position = position + 1"
                                    " WHERE branch_id = $1 AND position >= $2",
                                    INTEGER(branch_id), INTEGER(position)));
        store_shift_points(transaction, branch_id, position);
    }
    return position;
}

bool store_place_upload(Transaction *transaction, gint64 branch_id, gint64 commit_id,
                        gint64 previous_id)
{
    if (store_find_position(transaction, branch_id, commit_id))
        return false;

    gint64 previous = previous_id ? store_find_position(transaction, branch_id, previous_id) : 0;
    gint64 position = previous ? previous + 1 : position_by_kin(transaction, branch_id, commit_id);
    if (!position)
        position = position_by_age(transaction, branch_id, commit_id);

    position = make_room(transaction, branch_id, position);
    query_send(transaction, SQL("INSERT INTO places (branch_id, position, commit_id, is_confirmed)"
                                " VALUES ($1, $2, $3, FALSE)",
                                INTEGER(branch_id), INTEGER(position), INTEGER(commit_id)));
    store_track_places(transaction, branch_id, position, position);
    return true;
}

json_t *store_list_landmarks(Transaction *transaction, gint64 branch_id)
{
    json_t *hashes = json_array();

    for (gint64 before = G_MAXINT64, stride = 0;; stride = 2 * stride + 1) {
        g_autoptr(json_t) row =
            query_row(transaction, SQL("SELECT position, hash FROM places CROSS JOIN commits"
                                       " WHERE branch_id = $1 AND position < $2 AND is_confirmed"
                                       " AND id = commit_id ORDER BY position DESC LIMIT 1",
                                       INTEGER(branch_id), INTEGER(before)));
        if (!row)
            return hashes;

        json_array_append(hashes, json_object_get(row, "hash"));
        before = json_get_integer(row, "position") - stride;
    }
}

static void append_hash(const Value *columns, void *hashes)
{
    json_array_append_new(hashes, json_string(columns[0].text));
}

json_t *store_list_unconfirmed(Transaction *transaction, gint64 branch_id)
{
    json_t *hashes = json_array();
    query_each(transaction,
               SQL("SELECT hash FROM places CROSS JOIN commits WHERE branch_id = $1"
                   " AND NOT is_confirmed AND id = commit_id ORDER BY position DESC LIMIT $2",
                   INTEGER(branch_id), INTEGER(MAX_UNCONFIRMED)),
               append_hash, hashes);
    return hashes;
}

void store_cut_branch(Transaction *transaction, gint64 branch_id, gint64 position)
{
    if (query_run(transaction, SQL("DELETE FROM places WHERE branch_id = $1 AND position > $2"
                                   " AND is_confirmed",
                                   INTEGER(branch_id), INTEGER(position))))
        store_prune_points(transaction, branch_id, position + 1);
}

void store_drop_unconfirmed(Transaction *transaction, gint64 branch_id, gint64 commit_id)
{
    gint64 position =
        query_integer(transaction, SQL("DELETE FROM places WHERE commit_id = $2 AND +branch_id = $1"
                                       " AND NOT is_confirmed RETURNING position",
                                       INTEGER(branch_id), INTEGER(commit_id)));
    if (position)
        store_prune_points(transaction, branch_id, position);
}

#define COMMIT_OF_HASH "(SELECT id FROM commits WHERE project_id = $2 AND hash = $3)"

gint64 store_extend_branch(Transaction *transaction, gint64 project_id, gint64 branch_id,
                           const GPtrArray *hashes)
{
    /* Where the first that an upload had placed stood, if any did. */
    gint64 vacated = query_integer(
        transaction,
        SQL("SELECT min(position) FROM places WHERE branch_id = $1 AND NOT is_confirmed",
            INTEGER(branch_id)));
    for (guint i = 0; i < hashes->len; i++)
        query_send(transaction,
                   SQL("DELETE FROM places WHERE commit_id = " COMMIT_OF_HASH
                       " AND +branch_id = $1",
                       INTEGER(branch_id), INTEGER(project_id), TEXT(hashes->pdata[i])));

    gint64 first = end_of(transaction, branch_id);
    store_prune_points(transaction, branch_id, vacated ? MIN(vacated, first) : first);

    for (guint i = 0; i < hashes->len; i++)
        query_send(transaction,
                   SQL("INSERT INTO places (branch_id, position, commit_id, is_confirmed)"
                       " VALUES ($1, $4, " COMMIT_OF_HASH ", TRUE) ON CONFLICT DO NOTHING",
                       INTEGER(branch_id), INTEGER(project_id), TEXT(hashes->pdata[i]),
                       INTEGER(first + i)));
    store_track_places(transaction, branch_id, first, G_MAXINT64);
    return first;
}

json_t *store_list_confirmed(Transaction *transaction, gint64 branch_id, gint64 from)
{
    return query_rows(transaction, SQL("SELECT id, hash, state FROM places CROSS JOIN commits"
                                       " WHERE branch_id = $1 AND position >= $2 AND is_confirmed"
                                       " AND id = commit_id ORDER BY position",
                                       INTEGER(branch_id), INTEGER(from)));
}
