/* hooks.c - add, list and remove outgoing webhooks. */
#include "server/store/hooks.h"
#include "core/fields.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"

#define MAX_HOOKS 20
#define MAX_URL_LENGTH 2048

/* The message never repeats the URL, which may be a secret. */
static bool check_url(const json_t *value, GError **error)
{
    return (json_string_length(value) <= MAX_URL_LENGTH &&
            field_matches(value, "(?=[!-~]+\\z)https?://[^/@?#]+([/?][^#]*)?") &&
            g_uri_is_valid(json_string_value(value), G_URI_FLAGS_ENCODED, NULL)) ||
           fail(error, ERROR_INVALID,
                "must be an http or https URL of up to %d characters, without credentials",
                MAX_URL_LENGTH);
}

static const Field fields[] = {
    { "url", check_url, REQUIRED },
    { "secret", check_line, NULLABLE },
    { 0 },
};

static json_t *with_url(const Request *request, json_t *hook)
{
    const char *sealed = json_get_text(hook, "url");
    g_autofree char *url = sealed ? vault_unseal(request->service->vault, sealed) : NULL;
    json_object_set_new(hook, "url", json_text(url));
    return hook;
}

static bool check_may_add(const Request *request, GError **error)
{
    /* The server reaches addresses that one project's people cannot. */
    if (request->token.project_id)
        return fail(error, ERROR_FORBIDDEN,
                    "naming an address needs an admin token that is not scoped to one project");

    g_autoptr(json_t) hooks = store_list_hooks(request->transaction, request->project_id,
                                               (Page){ G_MAXINT64, MAX_HOOKS });
    return json_array_size(hooks) < MAX_HOOKS ||
           fail(error, ERROR_CONFLICT, "the project has %d hooks already", MAX_HOOKS);
}

Reply *hook_add(Request *request, GError **error)
{
    if (!check_may_add(request, error) || !fields_check(request->json, fields, error))
        return NULL;

    const Vault *vault = request->service->vault;
    const char *given = json_get_text(request->json, "secret");
    g_autofree char *made = given ? NULL : secret_random(32);
    g_autofree char *secret = vault_seal(vault, given ? given : made);
    g_autofree char *url = vault_seal(vault, json_get_text(request->json, "url"));

    json_t *hook = store_add_hook(request->transaction, request->project_id, url, secret);
    if (made)
        json_object_set_new(hook, "secret", json_string(made));
    return reply_json(201, with_url(request, hook));
}

Reply *hook_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    json_t *hooks = store_list_hooks(request->transaction, request->project_id, page);
    for (size_t i = 0; i < json_array_size(hooks); i++)
        with_url(request, json_array_get(hooks, i));
    return page_reply(page, "hooks", hooks);
}

Reply *hook_remove(Request *request, GError **error)
{
    const char *text = request_capture(request, "hook");

    gint64 id = 0;
    g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &id, NULL);
    return store_remove_hook(request->transaction, request->project_id, id)
               ? reply_empty()
               : fail_null(error, ERROR_NOT_FOUND, "unknown hook '%s'", text);
}
