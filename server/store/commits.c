#include "server/store/commits.h"

#include "core/moment.h"
#include "server/store/query.h"
#include "server/store/snapshots.h"

/* The commit that an upload named by the start of hash $2. */
#define SHORTER_HASH "hash >= substr($2, 1, 7) AND hash < $2 AND hash = substr($2, 1, length(hash))"

void store_note_commit(Transaction *transaction, gint64 project_id, const CommitFacts *facts)
{
    query_send(transaction,
               SQL("UPDATE commits SET hash = $2 WHERE id = (SELECT max(id) FROM commits"
                   " WHERE project_id = $1 AND " SHORTER_HASH ")"
                   " AND NOT EXISTS (SELECT id FROM commits WHERE project_id = $1 AND hash = $2)",
                   INTEGER(project_id), TEXT(facts->hash)));
    query_send(
        transaction,
        SQL("INSERT INTO commits"
            " (project_id, hash, tree, parent, title, author, time, depth, seen_at)"
            " VALUES ($1, $2, $3, $4, $5, $6, NULLIF($7, 0), NULLIF($8, 0), $9)"
            " ON CONFLICT (project_id, hash) DO UPDATE SET tree = COALESCE($3, commits.tree),"
            " parent = COALESCE($4, commits.parent), title = COALESCE($5, commits.title),"
            " author = COALESCE($6, commits.author), time = COALESCE(excluded.time, commits.time),"
            " depth = COALESCE(excluded.depth, commits.depth)"
            " WHERE $3 IS NOT NULL OR commits.tree IS NULL OR commits.time IS NULL",
            INTEGER(project_id), TEXT(facts->hash), TEXT(facts->tree), TEXT(facts->parent),
            TEXT(facts->title), TEXT(facts->author), INTEGER(facts->time), INTEGER(facts->depth),
            INTEGER(g_get_real_time() / G_USEC_PER_SEC)));
}

void store_add_commit(Transaction *transaction, gint64 project_id, const char *hash,
                      const char *tree)
{
    store_note_commit(transaction, project_id, &(CommitFacts){ .hash = hash, .tree = tree });
}

static void take_commit(const Value *columns, void *data)
{
    Commit *commit = data;
    commit->is_ambiguous = commit->id != 0;
    commit->id = columns[0].integer;
    g_strlcpy(commit->hash, columns[1].text, sizeof commit->hash);
    g_strlcpy(commit->tree, columns[2].text ? columns[2].text : "", sizeof commit->tree);
}

Commit store_find_commit(Transaction *transaction, gint64 project_id, const char *digits)
{
    Commit commit = { 0 };
    query_each(transaction,
               SQL("SELECT id, hash, tree FROM commits WHERE project_id = $1"
                   " AND hash >= $2 AND hash < $2 || 'g' LIMIT 2",
                   INTEGER(project_id), TEXT(digits)),
               take_commit, &commit);
    if (!commit.id)
        query_each(transaction,
                   SQL("SELECT id, hash, tree FROM commits WHERE project_id = $1 AND " SHORTER_HASH,
                       INTEGER(project_id), TEXT(digits)),
                   take_commit, &commit);
    return commit;
}

static void add_runs(json_t *commit, const GPtrArray *snapshots)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *names = json_array(), *runs = json_array();

    for (guint i = 0; i < snapshots->len; i++) {
        const Snapshot *snapshot = snapshots->pdata[i];
        if (g_hash_table_add(seen, snapshot->environment))
            json_array_append_new(names, json_text(snapshot->environment));
        json_array_append_new(runs, json_pack("{s:s, s:s?}", "environment", snapshot->environment,
                                              "base", snapshot->base));
    }
    json_object_set_new(commit, "environments", names);
    json_object_set_new(commit, "runs", runs);
}

#define NOT_A_BLAME "reviews.key NOT LIKE '" BLAME_REVIEW_PREFIX "%'"

json_t *store_read_commit(Transaction *transaction, gint64 id)
{
    json_t *commit = query_row(
        transaction,
        SQL("SELECT hash AS \"commit\", tree, parent, title, author,"
            " COALESCE(time, seen_at) AS time, depth, state, error, blame AS revision, COALESCE("
            "  (SELECT max(key) FROM reviews WHERE reviews.project_id = commits.project_id"
            "   AND landed_commit = hash AND " NOT_A_BLAME "),"
            "  (SELECT key FROM revisions JOIN reviews ON reviews.id = review_id"
            "   WHERE revisions.project_id = commits.project_id AND revisions.tree = commits.tree"
            "   AND (revisions.head = hash OR revisions.base = parent) AND " NOT_A_BLAME
            "   ORDER BY revisions.id DESC LIMIT 1)) AS review FROM commits WHERE id = $1",
            INTEGER(id)));
    if (!commit)
        return NULL;

    g_autofree char *text = moment_format(moment_of_seconds(json_get_integer(commit, "time")));
    json_object_set_new(commit, "time", json_text(text));

    g_autoptr(GPtrArray) snapshots =
        store_list_snapshots(transaction, json_get_text(commit, "tree"), id);
    add_runs(commit, snapshots);
    return commit;
}

json_t *store_list_commits(Transaction *transaction, gint64 project_id, Page page)
{
    return query_rows(transaction,
                      SQL("SELECT id, id AS commit_id FROM commits WHERE project_id = $1"
                          " AND id < $2 ORDER BY id DESC LIMIT $3",
                          INTEGER(project_id), INTEGER(page.before), INTEGER(page.limit)));
}

void store_set_commit_state(Transaction *transaction, gint64 id, const char *state,
                            const char *error)
{
    query_send(transaction, SQL("UPDATE commits SET state = $2, error = $3 WHERE id = $1",
                                INTEGER(id), TEXT(state), TEXT(error)));
}

gint64 store_find_blame(Transaction *transaction, gint64 id)
{
    return query_integer(
        transaction,
        SQL("SELECT revisions.id FROM commits JOIN revisions"
            " ON revisions.project_id = commits.project_id AND revisions.tree = commits.tree"
            " WHERE commits.id = $1 AND base = parent AND verdict IN ('regressed', 'improved')"
            " ORDER BY revisions.id DESC LIMIT 1",
            INTEGER(id)));
}

void store_set_blame(Transaction *transaction, gint64 id, gint64 revision_id)
{
    query_send(transaction, SQL("UPDATE commits SET blame = $2 WHERE id = $1", INTEGER(id),
                                INTEGER(revision_id)));
}
