/* farewell.c - end the statuses that new settings would leave pending.
 *
 * The message holds the former connection's `row`, with its secrets still sealed, and the
 * `statuses` that it owes: each with its `review`, `receiver`, `revision` and `builds`.
 */
#include "server/reviews/reviews.h"
#include "server/reviews/system.h"
#include "server/store/review_systems.h"

static json_t *describe_debt(Transaction *transaction, gint64 project_id, const json_t *message)
{
    const char *review = dig_text(message, "payload/review");
    const char *receiver = dig_text(message, "payload/receiver");
    g_autoptr(json_t) claimants = store_list_claimants(transaction, project_id, receiver);
    g_autoptr(json_t) thread = store_read_thread(transaction, project_id, review);

    return json_pack("{s:s, s:s, s:O*, s:O*}", "review", review, "receiver", receiver, "revision",
                     dig(json_array_get(claimants, 0), "id"), "builds",
                     json_object_get(dig(thread, "builds"), receiver));
}

/* Whatever is not yet sent may still show as pending. */
static void queue_farewell(Transaction *transaction, gint64 project_id, json_t *row)
{
    g_autoptr(json_t) unsent = store_list_unsent_statuses(transaction, project_id);
    g_autoptr(json_t) payload = json_pack("{s:O?, s:[]}", "row", row, "statuses");

    for (size_t i = 0; i < json_array_size(unsent); i++)
        json_array_append_new(json_object_get(payload, "statuses"),
                              describe_debt(transaction, project_id, json_array_get(unsent, i)));
    if (row && json_array_size(unsent) > 0)
        store_add_farewell(transaction, project_id, payload);
}

void reviews_move_away(Transaction *transaction, gint64 project_id)
{
    g_autoptr(json_t) row = store_read_review_system(transaction, project_id);
    if (row)
        reviews_cancel_pending(transaction, project_id, 0, "the project was connected elsewhere");

    queue_farewell(transaction, project_id, row);
    store_remove_review_system(transaction, project_id);
}

void reviews_relabel(Transaction *transaction, gint64 project_id, const char *former_label)
{
    g_autoptr(json_t) pending = store_list_pending(transaction, project_id, 0);
    for (size_t i = 0; i < json_array_size(pending); i++)
        store_publish_revision(transaction, json_get_integer(json_array_get(pending, i), "id"));

    /* A pending vote is no vote, and a build has no label. */
    g_autoptr(json_t) row = store_read_review_system(transaction, project_id);
    json_object_set_new(json_object_get(row, "settings"), "label", json_string(former_label));
    if (review_system_find(dig_text(row, "settings/kind"))->shares_statuses)
        queue_farewell(transaction, project_id, row);
}

typedef struct {
    Site *site;
    const char *receiver;
    bool is_taken_up;
} Inquiry;

/* The settings may have been changed back, and the status be posted as usual again. */
static bool inquire(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Inquiry *inquiry = data;
    const Site *site = inquiry->site;
    gint64 project_id = site->delivery->project_id;
    g_autoptr(json_t) row = store_read_review_system(transaction, project_id);
    g_autoptr(json_t) claimants = store_list_claimants(transaction, project_id, inquiry->receiver);

    inquiry->is_taken_up = json_array_size(claimants) > 0 &&
                           dig_is(row, "settings/url", site->url) &&
                           dig_is(row, "settings/repository", site->repository) &&
                           dig_is(row, "settings/label", site->label);
    return true;
}

static bool end_status(Site *site, const json_t *debt, GError **error)
{
    Spot spot = { json_get_text(debt, "review"), json_get_text(debt, "receiver") };
    Status status = { .kind = STATUS_CANCELED,
                      .description = "Canceled: tare now reports elsewhere, or under another name",
                      .builds = dig(debt, "builds") };

    /* Given a link, a build that has passed would be restarted. */
    if (!status.builds)
        status.link = site_format(site, "%s/revisions/%lld", site->delivery->service->url,
                                  json_get_integer(debt, "revision"));

    Inquiry inquiry = { .site = site, .receiver = spot.receiver };
    if (!site_transact(site, TO_READ, inquire, &inquiry, error))
        return false;
    if (inquiry.is_taken_up || !site_has_key(site, spot.review) ||
        site->system->post_status(site, spot, &status, error))
        return true;

    /* One that is refused does not cost the others theirs. */
    return site_forgive(site, 400, error) || site_forgive(site, 404, error) ||
           site_forgive(site, 422, error);
}

bool deliver_farewell(Delivery *delivery, GError **error)
{
    g_autoptr(Site) site =
        site_new(json_object_get(delivery->payload, "row"), delivery->service->vault);
    if (json_object_size(site->secrets) == 0)
        return fail(error, ERROR_INVALID, "the former secrets cannot be read");

    site->delivery = delivery;
    delivery->persists = delivery->attempt < LEAVING_PATIENCE;
    delivery->exists = true;
    if (!site_sign_in(site, error))
        return false;

    const json_t *debts = dig(delivery->payload, "statuses");
    for (size_t i = 0; i < json_array_size(debts); i++)
        if (!end_status(site, json_array_get(debts, i), error))
            return false;
    return true;
}
