#include "server/store/following.h"

#include "server/store/query.h"
#include "server/store/tracks.h"

json_t *store_read_following(Transaction *transaction, gint64 project_id)
{
    return query_row(transaction,
                     SQL("SELECT followed_branches, trusted_branches, recipe, rules, error,"
                         " CASE WHEN followed_at IS NULL OR is_pushed OR EXISTS (SELECT 1 FROM jobs"
                         "  WHERE jobs.project_id = $1 AND kind = 'follow' AND key = 'follow')"
                         " THEN 1 ELSE 0 END AS pending"
                         " FROM projects LEFT JOIN histories ON project_id = id WHERE id = $1",
                         INTEGER(project_id)));
}

void store_set_followed_branches(Transaction *transaction, gint64 project_id,
                                 const json_t *branches)
{
    query_send(transaction, json_is_array(branches)
                                ? SQL("UPDATE projects SET followed_branches = $2 WHERE id = $1",
                                      INTEGER(project_id), JSON(branches))
                                : SQL("UPDATE projects SET followed_branches = NULL WHERE id = $1",
                                      INTEGER(project_id)));
}

void store_note_push(Transaction *transaction, gint64 project_id)
{
    if (query_run(transaction, SQL("INSERT INTO histories (project_id, is_pushed) VALUES ($1, TRUE)"
                                   " ON CONFLICT (project_id) DO UPDATE SET is_pushed = TRUE"
                                   " WHERE NOT histories.is_pushed",
                                   INTEGER(project_id))))
        transaction_announce(transaction, TOPIC_HISTORY);
}

gint64 store_find_project_to_follow(Transaction *transaction, const char *kind, int seconds)
{
    return query_integer(
        transaction,
        SQL("SELECT id FROM projects LEFT JOIN histories ON project_id = id"
            " WHERE (is_pushed OR followed_at IS NULL OR followed_at < $2)"
            " AND COALESCE(CAST(followed_branches AS TEXT), '') <> '[]' AND NOT EXISTS"
            " (SELECT 1 FROM jobs WHERE jobs.project_id = projects.id AND kind = $1 AND key = $1)"
            " LIMIT 1",
            TEXT(kind), FROM_NOW(-seconds)));
}

void store_begin_following(Transaction *transaction, gint64 project_id)
{
    query_send(transaction,
               SQL("INSERT INTO histories (project_id, followed_at) VALUES ($1, $2)"
                   " ON CONFLICT (project_id) DO UPDATE SET is_pushed = FALSE, followed_at = $2",
                   INTEGER(project_id), NOW));
}

void store_end_following(Transaction *transaction, gint64 project_id, const char *rules)
{
    query_send(transaction,
               SQL("UPDATE histories SET rules = $2, error = NULL WHERE project_id = $1",
                   INTEGER(project_id), TEXT(rules)));
    transaction_announce(transaction, TOPIC_HISTORY);
}

void store_fail_following(Transaction *transaction, gint64 project_id, const char *error)
{
    query_send(transaction, SQL("UPDATE histories SET error = $2 WHERE project_id = $1",
                                INTEGER(project_id), TEXT(error)));
}
