/* connect.c - a connection's life: its check, its polls and its end. */
#include "core/protocol.h"
#include "core/url.h"
#include "server/reviews/reviews.h"
#include "server/reviews/system.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"

#define USUAL_POLL_SECONDS 60
#define MAX_POLL_OVERLAP 30 /* A system may list a change a little after its time. */
#define MAX_PENDING_DAYS 3

char *reviews_webhook_url(const Service *service, const char *project)
{
    return g_strconcat(service->url, API_PREFIX "/projects/", project, "/webhook", NULL);
}

/* Polling serves without one, so this failure is only a warning. */
static bool add_webhook(Site *site)
{
    const char *secret = json_get_text(site->secrets, "secret");
    if (!json_get_flag(site->settings, "create_webhook") || !secret || !site->system->add_webhook)
        return false;

    g_autofree char *url =
        reviews_webhook_url(site->delivery->service, json_get_text(site->row, "name"));
    g_autoptr(GError) error = NULL;
    if (!site->system->add_webhook(site, url, secret, &error))
        site_warn(site, "cannot create the webhook: %s", error->message);
    return !error;
}

static bool check(Site *site, GError **error)
{
    bool is_usable = site_sign_in(site, error) && site->system->check_rights(site, error);
    const char *webhook = !is_usable ? NULL : add_webhook(site) ? "created" : "manual";

    json_object_set_new(site->row, "checked",
                        json_pack("{s:s, s:o, s:s?, s:s?, s:O}", "state",
                                  is_usable ? "connected" : "failed", "problem",
                                  json_text(is_usable ? NULL : (*error)->message), "account",
                                  json_get_text(site->memory, "account_name"), "webhook", webhook,
                                  "warnings", site->warnings));
    return is_usable;
}

bool deliver_check(Delivery *delivery, GError **error)
{
    return site_deliver(delivery, check, error);
}

void reviews_cancel_pending(Transaction *transaction, gint64 project_id, int seconds,
                            const char *reason)
{
    g_autoptr(json_t) revisions = store_list_pending(transaction, project_id, seconds);
    for (size_t i = 0; i < json_array_size(revisions); i++)
        queue_cancel(transaction, json_get_integer(json_array_get(revisions, i), "id"), reason);
}

typedef struct {
    gint64 project_id;
    GPtrArray *keys;
} Poll;

static bool follow_up(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Poll *poll = data;

    for (guint i = 0; i < poll->keys->len; i++)
        if (poll->keys->pdata[i])
            store_message_review_system(transaction, poll->project_id, "sync", poll->keys->pdata[i],
                                        NULL);

    reviews_cancel_pending(transaction, poll->project_id, MAX_PENDING_DAYS * 24 * 3600,
                           "it did not start within " G_STRINGIFY(MAX_PENDING_DAYS) " days");
    return true;
}

static bool poll_site(Site *site, GError **error)
{
    int interval = json_get_integer(site->settings, "poll_seconds");
    gint64 since = json_get_integer(site->row, "polled_at");
    site->delivery->again_in = json_get_flag(site->settings, "is_leaving") ? 0 : interval;
    if (!site->delivery->again_in)
        return true;

    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    Poll poll = { site->delivery->project_id, keys };
    if (!site_sign_in(site, error) || !site->system->list_changed(site, since, keys, error) ||
        !site_transact(site, TO_WRITE, follow_up, &poll, error))
        return false;

    gint64 next = site->clock - MIN(interval, MAX_POLL_OVERLAP) - 1;
    json_object_set_new(site->row, "polled_at", json_integer(next));
    return true;
}

bool deliver_poll(Delivery *delivery, GError **error)
{
    delivery->again_in = USUAL_POLL_SECONDS;
    return site_deliver(delivery, poll_site, error);
}

static bool remove_if_leaving(Transaction *transaction, void *data, GError **error)
{
    const Delivery *delivery = data;

    g_autoptr(json_t) row = store_read_review_system(transaction, delivery->project_id);
    if (!json_is_true(dig(row, "settings/is_leaving")))
        return true;

    g_autoptr(json_t) unsent = store_list_unsent_statuses(transaction, delivery->project_id);
    if (delivery->attempt < LEAVING_PATIENCE && json_array_size(unsent) > 0)
        return fail(error, ERROR_UNAVAILABLE, "the last statuses have not arrived yet");

    store_remove_review_system(transaction, delivery->project_id);
    return true;
}

/* It follows the last statuses in their lane. */
bool deliver_disconnect(Delivery *delivery, GError **error)
{
    delivery->persists = true;
    return database_transact(delivery->service->database, TO_WRITE, remove_if_leaving, delivery,
                             error);
}

json_t *reviews_git_credentials(Transaction *transaction, const Vault *vault, gint64 project_id,
                                const char *repository)
{
    g_autoptr(json_t) row = store_read_review_system(transaction, project_id);
    g_autoptr(Site) site = site_new(row, vault);

    bool may_send = site && site->system->git_credentials &&
                    !json_get_flag(site->settings, "is_leaving") &&
                    url_has_same_origin(site->url, repository);
    json_t *credentials = may_send ? site->system->git_credentials(site) : NULL;
    return credentials ? credentials : json_null();
}
