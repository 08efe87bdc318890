/* outbox.c - one thread claims messages and renews their lanes; a pool delivers them. */
#include "server/outbox/outbox.h"

#include "core/moment.h"
#include "core/text.h"
#include "server/store/outbox.h"
#include "server/support/pool.h"

#define MAX_COURIERS 8
#define MAX_ATTEMPTS 36 /* They take about a day. */
#define MAX_BACK_OFF 3600
#define MAX_ERROR_LENGTH 500
#define ROUND (500 * G_TIME_SPAN_MILLISECOND)

struct Outbox {
    const Service *service;
    char *holder;
    GThread *thread;
    Pool *couriers;
    atomic_bool stop;

    GMutex lock;
    GCond woken;
    bool has_news;
    GPtrArray *in_hand; /* The messages that couriers have. */
};

bool delivery_check(Delivery *delivery, const Answer *answer, GError **error)
{
    long status = answer->status;
    if (status / 100 == 2)
        return true;

    /* A refused token, or a moved repository, is mended by connecting again. */
    delivery->pause = answer_pause(answer);
    ErrorKind kind = ERROR_UNAVAILABLE;
    if (!delivery->pause && (status == 401 || status == 403))
        kind = ERROR_FORBIDDEN;
    else if (!delivery->pause && status / 100 == 4 && status != 408 && status != 409)
        kind = status == 404 || status == 410 ? ERROR_NOT_FOUND : ERROR_INVALID;
    return fail(error, kind, "the answer was %ld", status);
}

static void wake(Outbox *outbox)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&outbox->lock);
    outbox->has_news = true;
    g_cond_signal(&outbox->woken);
}

static void hear(void *outbox, const char *topic)
{
    if (g_str_equal(topic, TOPIC_OUTBOX))
        wake(outbox);
}

typedef struct {
    const char *holder, *lane;
    gint64 created_at;
    Delivery delivery;
    const GError *error;
} Attempt;

/* Under a rate limit the receiver sets the pace, so attempts say nothing of the time. */
static bool is_hopeless(const Attempt *attempt, const GError *cause)
{
    const Delivery *delivery = &attempt->delivery;
    bool is_worn_out = delivery->pause ? g_get_real_time() - attempt->created_at > G_TIME_SPAN_DAY
                                       : delivery->attempt >= MAX_ATTEMPTS;

    if (error_kind(cause) == ERROR_NOT_FOUND)
        return is_worn_out || !delivery->exists;
    return error_kind(cause) == ERROR_INVALID || (is_worn_out && !delivery->persists);
}

static bool record(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Attempt *attempt = data;
    const Delivery *delivery = &attempt->delivery;
    if (!outbox_release(transaction, attempt->holder, attempt->lane, delivery->pause))
        return true;

    const GError *cause = attempt->error;
    g_autofree char *text = cause ? text_caption(cause->message, MAX_ERROR_LENGTH) : NULL;
    bool is_last = !cause || is_hopeless(attempt, cause);
    int back_off = MIN(1 << MIN(delivery->attempt - 1, 20), MAX_BACK_OFF);

    if (delivery->again_in && !outbox_has_twin(transaction, delivery->id))
        outbox_postpone(transaction, delivery->id, delivery->again_in, text);
    else if (is_last || delivery->again_in)
        outbox_end(transaction, delivery->id, text);
    else
        outbox_postpone(transaction, delivery->id, delivery->pause ? 0 : back_off, text);
    return true;
}

static void transact(Outbox *outbox, Work work, void *data)
{
    g_autoptr(GError) error = NULL;
    if (!database_transact(outbox->service->database, TO_WRITE, work, data, &error))
        g_message("cannot update the outbox: %s", error->message);
}

static void deliver(void *message, void *data)
{
    Outbox *outbox = data;
    Attempt attempt = { .holder = outbox->holder, .lane = json_get_text(message, "lane") };
    attempt.created_at = moment_parse(json_get_text(message, "created_at"));
    attempt.delivery = (Delivery){
        .service = outbox->service,
        .stop = &outbox->stop,
        .id = json_get_integer(message, "id"),
        .project_id = json_get_integer(message, "project_id"),
        .payload = json_object_get(message, "payload"),
        .attempt = json_get_integer(message, "attempts"),
    };

    g_autoptr(GError) error = NULL;
    Courier *courier = courier_of_kind(json_get_text(message, "kind"));
    if (courier)
        courier(&attempt.delivery, &error);
    else
        error_set(&error, ERROR_UNAVAILABLE, "this server does not know the kind of message");

    attempt.error = error;
    transact(outbox, record, &attempt);

    g_mutex_lock(&outbox->lock);
    g_ptr_array_remove_fast(outbox->in_hand, message);
    g_mutex_unlock(&outbox->lock);
    wake(outbox);
}

static GStrv list_held_lanes(Outbox *outbox)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&outbox->lock);
    g_autoptr(GStrvBuilder) lanes = g_strv_builder_new();

    for (guint i = 0; i < outbox->in_hand->len; i++)
        g_strv_builder_add(lanes, json_get_text(outbox->in_hand->pdata[i], "lane"));
    return g_strv_builder_end(lanes);
}

typedef struct {
    Outbox *outbox;
    json_t *claimed;
} Round;

static bool renew_and_claim(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Round *round = data;
    Outbox *outbox = round->outbox;
    int seconds = outbox->service->lease_seconds;

    g_auto(GStrv) lanes = list_held_lanes(outbox);
    for (char **lane = lanes; *lane; lane++)
        outbox_renew(transaction, outbox->holder, *lane, seconds);

    g_clear_pointer(&round->claimed, json_decref);
    if (g_strv_length(lanes) < MAX_COURIERS)
        round->claimed = outbox_claim(transaction, outbox->holder, seconds);
    if (!round->claimed)
        outbox_forget_old(transaction);
    return true;
}

static json_t *claim(Outbox *outbox)
{
    Round round = { .outbox = outbox };
    if (!database_transact(outbox->service->database, TO_WRITE, renew_and_claim, &round, NULL))
        g_clear_pointer(&round.claimed, json_decref);
    return round.claimed;
}

static void *run(void *data)
{
    Outbox *outbox = data;

    while (!outbox->stop) {
        json_t *message = claim(outbox);

        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&outbox->lock);
        if (message) {
            g_ptr_array_add(outbox->in_hand, message);
            pool_push(outbox->couriers, message);
        } else if (!outbox->has_news) {
            g_cond_wait_until(&outbox->woken, &outbox->lock, g_get_monotonic_time() + ROUND);
        }
        outbox->has_news = false;
    }
    return NULL;
}

Outbox *outbox_start(const Service *service)
{
    Outbox *outbox = g_new0(Outbox, 1);
    outbox->service = service;
    outbox->holder = secret_random(16);
    outbox->in_hand = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    outbox->couriers = pool_new(deliver, outbox, MAX_COURIERS);

    database_listen(service->database, hear, outbox);
    outbox->thread = g_thread_new("outbox", run, outbox);
    return outbox;
}

void outbox_stop(Outbox *outbox)
{
    outbox->stop = true;
    wake(outbox);
    g_thread_join(outbox->thread);
    pool_free(outbox->couriers);
    database_stop_listening(outbox->service->database, hear);

    g_ptr_array_unref(outbox->in_hand);
    g_free(outbox->holder);
    g_free(outbox);
}
