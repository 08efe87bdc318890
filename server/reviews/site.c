#include "server/reviews/system.h"

#include "server/store/review_systems.h"

#include <string.h>

const ReviewSystem *review_system_find(const char *kind)
{
    static const ReviewSystem *const systems[] = {
        &github_system, &gitlab_system, &gitea_system, &gerrit_system, &phabricator_system,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (g_strcmp0(kind, systems[i]->kind) == 0)
            return systems[i];
    return NULL;
}

static json_t *unseal(const Vault *vault, const char *sealed)
{
    json_t *value = vault_unseal_json(vault, sealed);
    return value ? value : json_object();
}

Site *site_new(json_t *row, const Vault *vault)
{
    json_t *settings = json_object_get(row, "settings");
    const ReviewSystem *system = review_system_find(json_get_text(settings, "kind"));
    if (!system)
        return NULL;

    Site *site = g_new(Site, 1);
    *site = (Site){
        .system = system,
        .url = json_get_text(settings, "url"),
        .repository = json_get_text(settings, "repository"),
        .label = json_get_text(settings, "label"),
        .row = json_incref(row),
        .settings = settings,
        .secrets = unseal(vault, json_get_text(row, "secrets")),
        .memory = unseal(vault, json_get_text(row, "memory")),
        .warnings = json_array(),
        .kept = json_array(),
        .strings = g_string_chunk_new(1024),
    };
    return site;
}

void site_free(Site *site)
{
    json_decref(site->row);
    json_decref(site->secrets);
    json_decref(site->memory);
    json_decref(site->warnings);
    json_decref(site->kept);
    g_clear_pointer(&site->answer, answer_free);
    g_string_chunk_free(site->strings);
    g_free(site);
}

typedef struct {
    gint64 project_id;
    json_t *row;
} Stored;

static bool read_row(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Stored *stored = data;
    json_decref(stored->row);
    stored->row = store_read_review_system(transaction, stored->project_id);
    return true;
}

static bool write_row(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Site *site = data;
    store_update_review_system(transaction, site->delivery->project_id, site->row);
    return true;
}

static bool run_and_store(Site *site, Task *task, GError **error)
{
    g_autoptr(json_t) row = json_deep_copy(site->row);
    g_autoptr(json_t) memory = json_deep_copy(site->memory);
    bool is_done = task(site, error);

    if (!json_equal(memory, site->memory))
        json_set_text(site->row, "memory",
                      vault_seal_json(site->delivery->service->vault, site->memory));
    if (json_equal(row, site->row))
        return is_done;
    return site_transact(site, TO_WRITE, write_row, site, is_done ? error : NULL) && is_done;
}

bool site_deliver(Delivery *delivery, Task *task, GError **error)
{
    Stored stored = { .project_id = delivery->project_id };
    bool is_read =
        database_transact(delivery->service->database, TO_READ, read_row, &stored, error);
    g_autoptr(json_t) row = stored.row;
    if (!is_read)
        return false;

    g_autoptr(Site) site = site_new(row, delivery->service->vault);
    if (!site) {
        delivery->again_in = 0;
        return true;
    }
    site->delivery = delivery;
    return run_and_store(site, task, error);
}

bool site_sign_in(Site *site, GError **error)
{
    if (!site->system->open(site, error))
        return false;
    if (json_get_text(site->memory, "account"))
        return true;

    Person account = { 0 };
    if (!site->system->identify(site, &account, error))
        return false;
    if (!account.id)
        return fail(error, ERROR_UNAVAILABLE, "the answer names no account; is this a %s server?",
                    site->system->kind);

    json_object_set_new(site->memory, "account", json_text(account.id));
    json_object_set_new(site->memory, "account_name", json_text(account.name));
    return true;
}

bool site_has_key(const Site *site, const char *key)
{
    const char *prefix = site->system->key_prefix;
    return g_str_has_prefix(key, prefix) && g_ascii_isdigit(key[strlen(prefix)]);
}

bool site_transact(Site *site, Purpose purpose, Work work, void *data, GError **error)
{
    return database_transact(site->delivery->service->database, purpose, work, data, error);
}

const json_t *site_keep_value(Site *site, json_t *value)
{
    json_array_append_new(site->kept, value);
    return value;
}

const char *site_escape(Site *site, const char *text)
{
    return site_keep(site, g_uri_escape_string(text ? text : "", NULL, FALSE));
}

void site_warn(Site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(site->warnings, json_text(text));
}
