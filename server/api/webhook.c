/* webhook.c - take a review system's event. It is verified and noted; the work comes later. */
#include "core/protocol.h"
#include "server/api/handlers.h"
#include "server/history/follow.h"
#include "server/reviews/events.h"
#include "server/reviews/system.h"
#include "server/store/approval.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"
#include "server/store/revisions.h"

#include <string.h>

#define MAX_BUILDS_OF_DIFF 8

/* Returns how many builds had asked about the diff before, or -1 if this one had. */
static int add_build(const Request *request, Hint hint)
{
    g_autoptr(json_t) thread =
        store_read_thread(request->transaction, request->project_id, hint.review);
    g_autoptr(json_t) change = json_pack("{s:{s:[]}}", "builds", hint.receiver);
    json_object_update_recursive(change, thread);

    json_t *builds = json_object_get(dig(change, "builds"), hint.receiver);
    int count = json_array_size(builds);
    if (json_list_has(builds, hint.build))
        return -1;

    json_array_append_new(builds, json_string(hint.build));
    if (count == MAX_BUILDS_OF_DIFF)
        json_array_remove(builds, 0);
    store_update_thread(request->transaction, request->project_id, hint.review, change);
    return count;
}

/* A restarted build runs the revision again, but approves nothing. */
static void restart(const Request *request, Hint hint)
{
    Transaction *transaction = request->transaction;
    g_autoptr(json_t) review = store_read_review(transaction, request->project_id, hint.review);
    gint64 id = json_get_integer(review, "latest_revision");
    g_autoptr(json_t) origin = store_read_origin(transaction, id);

    if (!dig_is(origin, "receiver", hint.receiver) || dig_text(review, "accepted/by") ||
        !state_is_final(json_get_text(review, "latest_state")))
        return;

    g_autoptr(json_t) forgotten = json_pack("{s:n}", "target");
    if (json_get_flag(origin, "approved"))
        store_rerun_revision(transaction, id, NULL, NULL);
    else
        store_update_thread(transaction, request->project_id, hint.review, forgotten);
}

static bool take_build(const Request *request, Hint hint, GError **error)
{
    if (!hint.review || !hint.receiver ||
        !g_regex_match_simple("\\APHID-HMBT-[0-9A-Za-z_]{1,40}\\z", hint.build, 0, 0))
        return fail(error, ERROR_INVALID,
                    "a build step's URL must end with ?target=${target.phid}"
                    "&diff=${buildable.diff}&revision=${buildable.revision}, and build a revision");

    if (add_build(request, hint) > 0)
        restart(request, hint);
    return true;
}

typedef struct {
    Request *request;
    json_t *row;
    Hint hint;
} Arrival;

static bool read_row(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Arrival *arrival = data;
    json_decref(arrival->row);
    arrival->row = store_read_review_system(transaction, arrival->request->project_id);
    return true;
}

static bool note(Transaction *transaction, void *data, GError **error)
{
    const Arrival *arrival = data;
    Request *request = arrival->request;
    Hint hint = arrival->hint;

    request->transaction = transaction;
    if (hint.build && !take_build(request, hint, error))
        return false;
    if (hint.review)
        store_message_review_system(transaction, request->project_id, "sync", hint.review,
                                    hint.build ? hint.receiver : NULL);
    if (hint.is_push)
        history_note_push(transaction, request->project_id);
    return true;
}

/* A large body takes long to verify and parse, so that is done between transactions. */
Reply *webhook_take(Request *request, GError **error)
{
    Database *database = request->service->database;
    Arrival arrival = { .request = request };
    bool is_read = database_transact(database, TO_READ, read_row, &arrival, error);
    g_autoptr(json_t) row = arrival.row;
    if (!is_read)
        return NULL;

    g_autoptr(Site) site = site_new(row, request->service->vault);
    const char *secret = site ? json_get_text(site->secrets, "secret") : NULL;

    /* One answer for all three, so that a private project's name stays private. */
    if (!secret || !site->system->verify(request, secret))
        return fail_null(error, ERROR_UNAUTHORIZED,
                         "the signature is wrong, or the project is unknown or has no secret");

    g_autoptr(json_t) event = event_parse(request->body);
    arrival.hint = site->system->read_event(request, event, site->repository, site->strings);

    bool is_noted = arrival.hint.review || arrival.hint.is_push;
    if ((is_noted || arrival.hint.build) &&
        !database_transact(database, TO_WRITE, note, &arrival, error))
        return NULL;
    return reply_json(200, json_pack("{s:b}", "noted", is_noted));
}
