#include "server/store/projects.h"

#include "server/store/query.h"
#include "server/support/secrets.h"

#define COLUMNS                                                                            \
    "id, name, repository, public, trusted_branches, followed_branches, has_credentials, " \
    "created_at"

#define SETTINGS(settings)                                                                \
    TEXT(json_get_text(settings, "repository")), FLAG(json_get_flag(settings, "public")), \
        JSON(json_object_get(settings, "trusted_branches")),                              \
        TEXT(json_get_text(settings, "recipe"))

static Project find(Transaction *transaction, Query query)
{
    g_autoptr(json_t) row = query_row(transaction, query);
    return (Project){ json_get_integer(row, "id"), json_get_flag(row, "public") };
}

Project store_find_project(Transaction *transaction, const char *name)
{
    return find(transaction, SQL("SELECT id, public FROM projects WHERE name = $1", TEXT(name)));
}

Project store_find_project_of_revision(Transaction *transaction, gint64 revision_id)
{
    return find(transaction, SQL("SELECT id, public FROM projects"
                                 " WHERE id = (SELECT project_id FROM revisions WHERE id = $1)",
                                 INTEGER(revision_id)));
}

gint64 store_add_project(Transaction *transaction, const json_t *settings)
{
    g_autofree char *identity = secret_random(16);

    return query_integer(
        transaction,
        SQL("INSERT INTO projects"
            " (repository, public, trusted_branches, recipe, name, identity, created_at)"
            " VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (name) DO NOTHING RETURNING id",
            SETTINGS(settings), TEXT(json_get_text(settings, "name")), TEXT(identity), NOW));
}

void store_update_project(Transaction *transaction, gint64 id, const json_t *settings)
{
    query_run(transaction, SQL("UPDATE projects SET repository = $1, public = $2,"
                               " trusted_branches = $3, recipe = $4 WHERE id = $5",
                               SETTINGS(settings), INTEGER(id)));
}

void store_note_reached(Transaction *transaction, gint64 id)
{
    query_send(transaction, SQL("UPDATE projects SET reached = repository"
                                " WHERE id = $1 AND COALESCE(reached, '') <> repository",
                                INTEGER(id)));
}

void store_set_credentials(Transaction *transaction, gint64 id, const char *sealed)
{
    query_run(transaction,
              SQL("UPDATE projects SET credentials = $2 WHERE id = $1", INTEGER(id), TEXT(sealed)));
}

json_t *store_read_project(Transaction *transaction, gint64 id)
{
    return query_row(transaction,
                     SQL("SELECT " COLUMNS ", recipe FROM projects WHERE id = $1", INTEGER(id)));
}

json_t *store_list_projects(Transaction *transaction, Sight sight, const char *part, Page page)
{
    return query_rows(transaction,
                      SQL("SELECT " COLUMNS " FROM projects"
                          " WHERE (public OR $1 OR id = $2) AND id < $3"
                          " AND ($5 = '' OR replace(lower(name), lower($5), '') <> lower(name))"
                          " ORDER BY id DESC LIMIT $4",
                          FLAG(sight.sees_all), INTEGER(sight.project_id), INTEGER(page.before),
                          INTEGER(page.limit), TEXT(part ? part : "")));
}

#define IS_LOCAL(project) \
    "(" project ".repository LIKE '/%' OR " project ".repository LIKE 'file:%')"

static void add_path(const Value *columns, void *paths)
{
    json_array_append_new(paths, json_string(columns[0].text));
}

json_t *store_list_private_paths(Transaction *transaction, gint64 id)
{
    json_t *paths = json_array();
    query_each(transaction,
               SQL("SELECT other.repository FROM projects AS own, projects AS other"
                   " WHERE own.id = $1 AND other.id <> $1 AND NOT other.public"
                   " AND " IS_LOCAL("own") " AND " IS_LOCAL("other"),
                   INTEGER(id)),
               add_path, paths);
    return paths;
}
