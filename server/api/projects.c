/* projects.c - add, show and change projects. */
#include "core/fields.h"
#include "core/recipe/recipe.h"
#include "core/url.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/history/follow.h"
#include "server/http/access.h"
#include "server/store/following.h"
#include "server/store/tracks.h"

#define MAX_URL_LENGTH 2048
#define MAX_TRUSTED_BRANCHES 100

#define SSH_HOST "(\\w[\\w.-]*@)?(\\w[\\w.-]*|\\[[0-9a-fA-F:.]+\\])"

static bool check_name(const json_t *value, GError **error)
{
    return field_matches(value, "[A-Za-z0-9][A-Za-z0-9._-]{0,63}") ||
           fail(error, ERROR_INVALID,
                "must be 1 to 64 letters, digits, '.', '_' or '-', with a letter or digit first");
}

/* Messages never repeat the URL, in case it holds a secret. */
static bool check_repository(const json_t *value, GError **error)
{
    if (json_string_length(value) > MAX_URL_LENGTH || !field_matches(value, "\\P{Cc}+"))
        return fail(error, ERROR_INVALID, "must be a string of 1 to %d bytes, on one line",
                    MAX_URL_LENGTH);
    if (field_matches(value, "-.*"))
        return fail(error, ERROR_INVALID, "cannot start with '-'");

    /* Over ssh, a user's name is no secret. */
    if (field_matches(value, "(?i)(https?|git)://([^/]*@|.*\\?).*|(\\w+://)?[^/:]*:[^/]*@.*"))
        return fail(error, ERROR_INVALID,
                    "cannot hold credentials or a query; give them in the 'credentials' field");

    return field_matches(value, "/.*|file:///.+|(https?|git)://[\\w\\[].*|ssh://" SSH_HOST
                                "(:\\d+)?/.+|" SSH_HOST ":(?!//)[^:-].*") ||
           fail(error, ERROR_INVALID,
                "must be an https, http, ssh, git or file URL, HOST:PATH, or an absolute path");
}

static bool check_branches(const json_t *value, GError **error)
{
    bool is_valid = json_is_array(value) && json_array_size(value) <= MAX_TRUSTED_BRANCHES;
    for (size_t i = 0; is_valid && i < json_array_size(value); i++)
        is_valid = check_ref(json_array_get(value, i), NULL);

    return is_valid || fail(error, ERROR_INVALID, "must be a list of at most %d branch names",
                            MAX_TRUSTED_BRANCHES);
}

static bool check_recipe(const json_t *value, GError **error)
{
    if (!check_string(value, error))
        return false;
    if (json_string_length(value) > RECIPE_MAX_SIZE)
        return fail(error, ERROR_TOO_LARGE, "is larger than the limit of %d MiB",
                    RECIPE_MAX_SIZE >> 20);

    g_autoptr(Recipe) recipe =
        recipe_parse(json_string_value(value), json_string_length(value), error);
    if (!recipe)
        g_prefix_error(error, "cannot be read: ");
    return recipe;
}

static bool check_credentials(const json_t *value, GError **error)
{
    return (json_object_size(value) == 2 && check_line(json_object_get(value, "username"), NULL) &&
            field_matches(json_object_get(value, "password"), "\\P{Cc}{1,8192}")) ||
           fail(error, ERROR_INVALID,
                "must be an object with a 'username' and a 'password', each one line of text");
}

static const Field fields[] = {
    { "name", check_name, REQUIRED },
    { "repository", check_repository, REQUIRED },
    { "public", check_flag, OPTIONAL },
    { "trusted_branches", check_branches, OPTIONAL },
    { "followed_branches", check_branches, NULLABLE },
    { "recipe", check_recipe, NULLABLE },
    { "credentials", check_credentials, NULLABLE },
    { 0 },
};

static void keep_credentials(const Request *request, gint64 id)
{
    const json_t *credentials = json_object_get(request->json, "credentials");
    if (!credentials)
        return;

    g_autofree char *sealed =
        json_is_null(credentials) ? NULL : vault_seal_json(request->service->vault, credentials);
    store_set_credentials(request->transaction, id, sealed);
}

static void keep_followed_branches(const Request *request, gint64 id, const json_t *settings)
{
    store_set_followed_branches(request->transaction, id,
                                json_object_get(settings, "followed_branches"));
    history_note_push(request->transaction, id);
}

/* A repository may be a path on a worker, such as another project's. */
static bool check_may_name_repository(const Request *request, GError **error)
{
    return !request->token.project_id ||
           fail(error, ERROR_FORBIDDEN,
                "naming a repository needs an admin token that is not scoped to one project");
}

Reply *project_add(Request *request, GError **error)
{
    if (!check_may_name_repository(request, error) || !fields_check(request->json, fields, error))
        return NULL;

    g_autoptr(json_t) settings = json_pack("{s:[]}", "trusted_branches");
    json_object_update(settings, request->json);

    const char *name = json_get_text(settings, "name");
    gint64 id = store_add_project(request->transaction, settings);
    if (!id)
        return fail_null(error, ERROR_CONFLICT, "there is already a project '%s'", name);

    keep_credentials(request, id);
    keep_followed_branches(request, id, settings);
    return reply_at(reply_json(201, store_read_project(request->transaction, id)), "/projects/%s",
                    name);
}

static bool is_changed(const json_t *settings, const json_t *project, const char *name)
{
    return !json_equal(json_object_get(settings, name), json_object_get(project, name));
}

Reply *project_change(Request *request, GError **error)
{
    g_autoptr(json_t) project = store_read_project(request->transaction, request->project_id);
    g_autoptr(json_t) settings = json_copy(request->json);
    for (const Field *field = fields; field->name; field++)
        if (!json_object_get(settings, field->name))
            json_object_set(settings, field->name, json_object_get(project, field->name));

    if (!fields_check(settings, fields, error))
        return NULL;
    if (is_changed(settings, project, "name"))
        return fail_null(error, ERROR_INVALID, "a project's name cannot change");
    if (is_changed(settings, project, "repository") && !check_may_name_repository(request, error))
        return NULL;

    /* A stored secret never goes to another server. */
    if (is_changed(settings, project, "repository") &&
        !url_has_same_origin(json_get_text(settings, "repository"),
                             json_get_text(project, "repository")))
        store_set_credentials(request->transaction, request->project_id, NULL);

    store_update_project(request->transaction, request->project_id, settings);
    keep_credentials(request, request->project_id);
    keep_followed_branches(request, request->project_id, settings);
    if (is_changed(settings, project, "recipe"))
        store_review_project(request->transaction, request->project_id);
    return project_show(request, error);
}

Reply *project_show(Request *request, GError **error G_GNUC_UNUSED)
{
    return reply_json(200, store_read_project(request->transaction, request->project_id));
}

Reply *project_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    return page_reply(page, "projects",
                      store_list_projects(request->transaction, access_sight(&request->token),
                                          request_parameter(request, "q"), page));
}
