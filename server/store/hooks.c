#include "server/store/hooks.h"

#include "server/store/outbox.h"
#include "server/store/query.h"

json_t *store_add_hook(Transaction *transaction, gint64 project_id, const char *url,
                       const char *secret)
{
    return query_row(transaction, SQL("INSERT INTO hooks (project_id, url, secret, created_at)"
                                      " VALUES ($1, $2, $3, $4) RETURNING id, url, created_at",
                                      INTEGER(project_id), TEXT(url), TEXT(secret), NOW));
}

json_t *store_list_hooks(Transaction *transaction, gint64 project_id, Page page)
{
    return query_rows(transaction,
                      SQL("SELECT id, url, created_at FROM hooks WHERE project_id = $1"
                          " AND url IS NOT NULL AND id < $2"
                          " ORDER BY id DESC LIMIT $3",
                          INTEGER(project_id), INTEGER(page.before), INTEGER(page.limit)));
}

bool store_remove_hook(Transaction *transaction, gint64 project_id, gint64 id)
{
    return query_run(transaction, SQL("UPDATE hooks SET secret = NULL, url = NULL"
                                      " WHERE project_id = $1 AND id = $2 AND url IS NOT NULL",
                                      INTEGER(project_id), INTEGER(id)));
}

json_t *store_read_hook(Transaction *transaction, gint64 id)
{
    return query_row(
        transaction,
        SQL("SELECT url, secret FROM hooks WHERE id = $1 AND url IS NOT NULL", INTEGER(id)));
}

void store_tell_hooks(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) hooks = query_rows(
        transaction, SQL("SELECT id, project_id FROM hooks WHERE url IS NOT NULL AND project_id ="
                         " (SELECT project_id FROM revisions WHERE id = $1)",
                         INTEGER(revision_id)));

    size_t index;
    json_t *hook;
    json_array_foreach(hooks, index, hook) {
        json_int_t id = json_get_integer(hook, "id");
        g_autofree char *lane = g_strdup_printf("hook %lld", id);
        g_autofree char *subject =
            g_strdup_printf("revision %" G_GINT64_FORMAT " to %s", revision_id, lane);
        g_autoptr(json_t) payload =
            json_pack("{s:I, s:I}", "hook", id, "revision", (json_int_t)revision_id);

        outbox_add(transaction, &(Message){ json_get_integer(hook, "project_id"), "hook", lane,
                                            subject, .payload = payload });
    }
}
