/* sync.c - read a review from its system, and bring the database into line with it.
 *
 * Its thread remembers the `receiver` and `target` that were last submitted, and the last comment
 * that was `seen`. A command counts only for code that was known before the command was: otherwise
 * a push could slip in under a maintainer's approval.
 */
#include "core/fields.h"
#include "core/protocol.h"
#include "server/history/follow.h"
#include "server/reviews/commands.h"
#include "server/reviews/landing.h"
#include "server/reviews/reviews.h"
#include "server/reviews/story.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"

#define BUILD_PATIENCE 10 /* Attempts, which take about eight minutes. */

typedef struct {
    Site *site;
    gint64 project_id;
    Review review;
    Story before;

    bool has_moved; /* Its code or target is not the thread's. */
    bool is_trusted;
    GBytes *patch;
    const char *target_tip;
    gint64 seen;
    GArray *orders;
} Sync;

static void sync_clear(Sync *sync)
{
    g_clear_pointer(&sync->patch, g_bytes_unref);
    g_array_unref(sync->orders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sync, sync_clear)

static bool is_in_state(const Sync *sync, const char *state)
{
    return g_str_equal(sync->review.state, state);
}

static bool needs_revision(const Sync *sync)
{
    const Review *review = &sync->review;
    const Story *before = &sync->before;
    bool is_known = json_get_text(before->thread, "receiver");

    /* `tare submit` or an import may have brought this head first. */
    bool is_submitted = dig_is(before->origin, "receiver", review->receiver) &&
                        !dig_is(before->thread, "receiver", review->receiver) &&
                        !dig_is(before->revision, "state", "canceled");
    bool has_just_landed = is_in_state(sync, "merged") && is_known && !review->is_same_code &&
                           !dig_is(before->review, "state", "merged");

    return sync->has_moved && !is_submitted && (is_in_state(sync, "open") || has_just_landed);
}

static bool may_run(const Sync *sync)
{
    const json_t *settings = sync->site->settings;
    return dig_is(settings, "run_for", "everyone") ||
           (sync->is_trusted && dig_is(settings, "run_for", "writers"));
}

static void submit(Transaction *transaction, const Sync *sync)
{
    const Review *review = &sync->review;
    g_autofree char *title = field_caption(review->title);
    gint64 id = queue_submit(transaction, &(Submission){
                                              .project_id = sync->project_id,
                                              .review = review->key,
                                              .title = title,
                                              .base = review->base,
                                              .target_tip = sync->target_tip,
                                              .head = review->head,
                                              .ref = review->ref,
                                              .patch = sync->patch,
                                              .stack = review->stack,
                                              .receiver = review->receiver,
                                              .is_held = !may_run(sync),
                                              .is_approved = sync->is_trusted && may_run(sync),
                                          });
    if (review->refusal)
        queue_refuse(transaction, id, review->refusal);

    /* Another review may have the former head, and had to share its status. */
    const char *former = json_get_text(sync->before.thread, "receiver");
    g_autoptr(json_t) claimants = store_list_claimants(transaction, sync->project_id, former);
    for (size_t i = 0; i < json_array_size(claimants); i++)
        if (dig_integer(json_array_get(claimants, i), "is_current"))
            store_publish_revision(transaction, dig_integer(json_array_get(claimants, i), "id"));
}

static bool obey(Transaction *transaction, const Sync *sync, const json_t *review,
                 const Order *order, GError **error)
{
    bool is_for_this =
        order->patch_set ? order->patch_set == sync->review.patch_set : !sync->has_moved;
    if (is_for_this)
        return command_obey(transaction, review, order, error);

    bool is_moot = g_str_equal(order->verb, "run") && !json_get_flag(review, "awaits_approval");
    return is_moot || fail(error, ERROR_CONFLICT,
                           "it may be older than this revision; give it again if it is meant");
}

static void obey_orders(Transaction *transaction, const Sync *sync, json_t *changes)
{
    for (guint i = 0; i < sync->orders->len; i++) {
        g_autoptr(json_t) review =
            store_read_review(transaction, sync->project_id, sync->review.key);
        g_autoptr(GError) refusal = NULL;
        obey(transaction, sync, review, &g_array_index(sync->orders, Order, i), &refusal);

        json_object_set_new(changes, "notice",
                            refusal ? story_new_notice(review, refusal->message) : json_null());
        if (refusal)
            store_message_review_system(transaction, sync->project_id, "comment", sync->review.key,
                                        NULL);
    }
}

static void change_state(Transaction *transaction, const Sync *sync, json_t *changes)
{
    const Review *now = &sync->review;
    g_autoptr(json_t) review = store_read_review(transaction, sync->project_id, now->key);
    gint64 latest = json_get_integer(review, "latest_revision");

    if (is_in_state(sync, "merged")) {
        store_merge_review(transaction, sync->project_id, now->key, now->landed_commit);
        if (!dig_is(sync->before.review, "state", "merged"))
            history_note_push(transaction, sync->project_id);
        if (!json_get_text(review, "landed_commit"))
            landing_measure(transaction, sync->site, now);
        return;
    }

    /* A landed commit can be seen before its review is closed. */
    if (dig_is(review, "state", now->state) ||
        (dig_is(review, "state", "merged") && !sync->has_moved))
        return;

    store_set_review_state(transaction, sync->project_id, now->key, now->state);
    store_publish_revision(transaction, latest);
    if (is_in_state(sync, "closed") && !state_is_final(json_get_text(review, "latest_state"))) {
        queue_cancel(transaction, latest, "the review was closed");
        json_object_set_new(changes, "target", json_null()); /* If it is reopened, it runs. */
    }
}

static bool apply(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Sync *sync = data;
    const Review *review = &sync->review;
    g_autoptr(json_t) changes = json_pack("{s:I}", "seen", (json_int_t)sync->seen);

    if (needs_revision(sync))
        submit(transaction, sync);
    if (!is_in_state(sync, "closed")) {
        json_object_set_new(changes, "receiver", json_string(review->receiver));
        json_object_set_new(changes, "target", json_string(review->target));
    }

    story_describe(transaction, sync->site, review);
    obey_orders(transaction, sync, changes);
    change_state(transaction, sync, changes);
    store_update_thread(transaction, sync->project_id, review->key, changes);
    return true;
}

static bool settle_trust(Sync *sync, GError **error)
{
    Site *site = sync->site;
    Review *review = &sync->review;
    if (site->system->find_outsider && !site->system->find_outsider(site, review, error))
        return false;

    sync->is_trusted = review->is_from_writers;
    if (sync->is_trusted || review->has_outsider)
        return true;
    if (!person_may_write(site, &review->author, &sync->is_trusted, error))
        return false;

    const char *owner = review->fork_owner.id;
    return !sync->is_trusted || !owner || g_str_equal(owner, review->author.id) ||
           person_may_write(site, &review->fork_owner, &sync->is_trusted, error);
}

/* Nobody would send the review again, so its message waits for as long as it takes. */
static bool check_room(Transaction *transaction, void *data, GError **error)
{
    const Sync *sync = data;
    if (!may_run(sync) || dig_is(sync->before.revision, "state", "queued") ||
        queue_count_room(transaction, sync->project_id) > 0)
        return true;

    sync->site->delivery->persists = true;
    return fail(error, ERROR_UNAVAILABLE, QUEUE_IS_FULL);
}

static bool read_code(Sync *sync, GError **error)
{
    Site *site = sync->site;
    Review *review = &sync->review;
    if (!review->head && !(sync->patch = site->system->read_patch(site, review, error)))
        return false;
    if (!settle_trust(sync, error) || !site_transact(site, TO_READ, check_room, sync, error))
        return false;

    if (site->system->find_tip && is_in_state(sync, "open"))
        sync->target_tip = site->system->find_tip(site, review->target);

    /* After a fast-forward, only the system knows where the change began. */
    if (!sync->target_tip || g_strcmp0(sync->target_tip, review->head) == 0)
        sync->target_tip = review->diff_base;
    return true;
}

static bool has_moved(const Review *review, const json_t *thread)
{
    return !dig_is(thread, "receiver", review->receiver) ||
           !dig_is(thread, "target", review->target);
}

static bool read_commands(Sync *sync, GError **error)
{
    Site *site = sync->site;
    const json_t *thread = sync->before.thread;
    bool is_first_sight = !json_object_get(thread, "seen");

    sync->seen = json_get_integer(thread, "seen");
    if (!commands_read(site, sync->review.key, &sync->seen, is_first_sight ? NULL : sync->orders,
                       error))
        return false;
    if (sync->orders->len == 0 || sync->has_moved)
        return true;

    /* A command must not be taken for older code than its author saw. */
    Review again = { 0 };
    return story_read_review(site, sync->review.key, &again, error) &&
           (!has_moved(&again, thread) ||
            fail(error, ERROR_CONFLICT, "the review changed while it was being read"));
}

static bool sync_review(Site *site, const char *name, GError **error)
{
    g_auto(Sync) sync = { site, site->delivery->project_id,
                          .orders = g_array_new(FALSE, FALSE, sizeof(Order)) };
    if (!site_sign_in(site, error) || !story_read_review(site, name, &sync.review, error))
        return false;
    if (!sync.review.key)
        return true;
    if (!story_of_review(site, sync.review.key, &sync.before, error))
        return false;

    bool is_ours = !sync.review.is_homeless || dig(sync.before.thread, "builds");
    if (!sync.before.review && !(is_ours && is_in_state(&sync, "open")))
        return true;

    sync.has_moved = has_moved(&sync.review, sync.before.thread);
    return read_commands(&sync, error) && (!needs_revision(&sync) || read_code(&sync, error)) &&
           site_transact(site, TO_WRITE, apply, &sync, error);
}

static bool answer_build(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Delivery *delivery = data;
    store_message_review_system(transaction, delivery->project_id, "status",
                                json_get_text(delivery->payload, "review"),
                                json_get_text(delivery->payload, "receiver"));
    return true;
}

static bool sync_site(Site *site, GError **error)
{
    Delivery *delivery = site->delivery;
    if (json_get_flag(site->settings, "is_leaving"))
        return true;

    bool is_synced = sync_review(site, json_get_text(delivery->payload, "review"), error);

    /* A build that waits gets an answer, even if its diff will never have a revision. */
    if (json_get_text(delivery->payload, "receiver") &&
        (is_synced || error_is_refusal(*error) || delivery->attempt >= BUILD_PATIENCE))
        return site_transact(site, TO_WRITE, answer_build, delivery, is_synced ? error : NULL) &&
               is_synced;
    return is_synced;
}

bool deliver_sync(Delivery *delivery, GError **error)
{
    return site_deliver(delivery, sync_site, error);
}
