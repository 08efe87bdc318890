#include "server/history/historian.h"

#include "server/history/analysis.h"
#include "server/history/follow.h"

#define POLL_INTERVAL (10 * G_TIME_SPAN_SECOND)
#define CLAIM_SECONDS 120

/* Before a round, so that one takes in a burst of results. */
#define GATHERING (50 * G_TIME_SPAN_MILLISECOND)

/* After a round it rests this many times as long, to leave the machine to requests. */
#define REST_RATIO 4

struct Historian {
    Database *database;
    GThread *thread;
    GMutex lock;
    GCond changed;
    bool has_news, is_stopping;
};

static void hear(void *data, const char *topic)
{
    Historian *historian = data;
    if (!g_str_equal(topic, TOPIC_HISTORY) && !g_str_equal(topic, TOPIC_ANY))
        return;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&historian->lock);
    historian->has_news = true;
    g_cond_signal(&historian->changed);
}

/* Returns false if it is to stop. */
static bool rest(Historian *historian, GTimeSpan span, bool until_news)
{
    gint64 end = g_get_monotonic_time() + span;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&historian->lock);

    while (!historian->is_stopping && !(until_news && historian->has_news))
        if (!g_cond_wait_until(&historian->changed, &historian->lock, end))
            break;

    historian->has_news &= !until_news;
    return !historian->is_stopping;
}

static bool look(Transaction *transaction, void *has_work, GError **error G_GNUC_UNUSED)
{
    *(bool *)has_work = follow_find_due(transaction) || store_has_stale_track(transaction);
    return true;
}

static bool take_work(Transaction *transaction, void *claim, GError **error G_GNUC_UNUSED)
{
    for (gint64 project; (project = follow_find_due(transaction));)
        follow_queue(transaction, project);

    *(Claim *)claim = store_claim_track(transaction, CLAIM_SECONDS);
    return true;
}

static bool work(Database *database, bool *has_work, GError **error)
{
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(Shift));
    Analysis analysis = { .shifts = shifts };

    if (!database_transact(database, TO_READ, look, has_work, error))
        return false;
    if (*has_work && !database_transact(database, TO_WRITE, take_work, &analysis.claim, error))
        return false;

    return !analysis.claim.track_id ||
           (database_transact(database, TO_READ, analysis_find, &analysis, error) &&
            database_transact(database, TO_WRITE, analysis_keep, &analysis, error));
}

static void *run(void *data)
{
    Historian *historian = data;

    for (GTimeSpan spent = 0; rest(historian, GATHERING + REST_RATIO * spent, false);) {
        gint64 start = g_get_monotonic_time();
        bool has_worked = false;

        g_autoptr(GError) error = NULL;
        if (!work(historian->database, &has_worked, &error))
            g_message("cannot keep up the history: %s", error->message);

        spent = MIN(g_get_monotonic_time() - start, POLL_INTERVAL);
        if (error || !has_worked)
            rest(historian, POLL_INTERVAL, true);
    }
    return NULL;
}

Historian *historian_start(Database *database)
{
    Historian *historian = g_new0(Historian, 1);
    historian->database = database;
    g_mutex_init(&historian->lock);
    g_cond_init(&historian->changed);

    database_listen(database, hear, historian);
    historian->thread = g_thread_new("historian", run, historian);
    return historian;
}

void historian_stop(Historian *historian)
{
    g_mutex_lock(&historian->lock);
    historian->is_stopping = true;
    g_cond_signal(&historian->changed);
    g_mutex_unlock(&historian->lock);

    g_thread_join(historian->thread);
    database_stop_listening(historian->database, hear);
    g_cond_clear(&historian->changed);
    g_mutex_clear(&historian->lock);
    g_free(historian);
}
