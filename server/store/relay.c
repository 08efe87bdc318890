#include "server/store/relay.h"

#include "server/store/postgres.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define NAME "tare relay"
#define FULL_PAYLOAD 7000 /* PostgreSQL takes 8,000 bytes. */
#define ROLL_CALL_MILLISECONDS 1000
#define GATHERING (2 * G_TIME_SPAN_MILLISECOND)

struct Relay {
    char *url;
    Listener hear;
    void *data;

    GThread *thread;
    GAsyncQueue *unsent;
    int bell;
    atomic_bool is_stopping;
};

void relay_send(Relay *relay, const char *topic)
{
    g_async_queue_push(relay->unsent, g_strdup(topic));
    eventfd_write(relay->bell, 1);
}

/* Topics on lines, or NULL if none is left. */
static char *take_batch(Relay *relay)
{
    GString *batch = g_string_new(NULL);

    for (char *topic;
         batch->len < FULL_PAYLOAD && (topic = g_async_queue_try_pop(relay->unsent));) {
        g_string_append_printf(batch, "%s%s", batch->len ? "\n" : "", topic);
        g_free(topic);
    }
    return g_string_free(batch, batch->len == 0);
}

static void send_batches(Relay *relay, Transaction *line)
{
    for (char *batch; (batch = take_batch(relay)); g_free(batch))
        query_run(line, SQL("SELECT pg_notify('tare', $1)", TEXT(batch)));
}

static void pass_on_news(const Relay *relay, PGconn *handle)
{
    for (PGnotify *news; (news = PQnotifies(handle)); PQfreemem(news)) {
        if (news->be_pid == PQbackendPID(handle))
            continue;

        g_auto(GStrv) topics = g_strsplit(news->extra, "\n", -1);
        for (GStrv topic = topics; *topic; topic++)
            relay->hear(relay->data, *topic);
    }
}

static void call_the_roll(const Relay *relay, Transaction *line, char **roll)
{
    g_autofree char *before = *roll;
    *roll = query_text(line, SQL("SELECT string_agg(CAST(pid AS TEXT), ' ' ORDER BY pid)"
                                 " FROM pg_stat_activity WHERE application_name = '" NAME "'"
                                 " AND datname = current_database()"));
    if (*roll && g_strcmp0(*roll, before) != 0)
        relay->hear(relay->data, TOPIC_ANY);
}

/* `socket` may be -1. */
static void await_either(const Relay *relay, int socket)
{
    struct pollfd both[] = { { relay->bell, POLLIN, 0 }, { socket, POLLIN, 0 } };
    poll(both, G_N_ELEMENTS(both), ROLL_CALL_MILLISECONDS);
    eventfd_read(relay->bell, &(eventfd_t){ 0 });
}

/* Until the connection is lost, or the relay stops. */
static void carry(Relay *relay, Postgres *postgres)
{
    Transaction line = { .connection = &postgres->base };
    postgres_run_script(&line, "LISTEN tare; SET synchronous_commit = off");

    g_autofree char *roll = NULL;
    gint64 next_roll_call = 0;
    while (!line.failure && !relay->is_stopping && PQconsumeInput(postgres->handle)) {
        send_batches(relay, &line);
        if (g_get_monotonic_time() >= next_roll_call) {
            call_the_roll(relay, &line, &roll);
            next_roll_call = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
        }

        pass_on_news(relay, postgres->handle);
        g_usleep(GATHERING);
        await_either(relay, PQsocket(postgres->handle));
    }
    g_clear_error(&line.failure);
}

static void *run(void *data)
{
    Relay *relay = data;

    while (!relay->is_stopping) {
        g_autoptr(Postgres) postgres = postgres_connect(relay->url, NAME, NULL);
        if (postgres)
            carry(relay, postgres);
        if (relay->is_stopping)
            break;

        /* The others will see this one come back, and look at everything. */
        for (char *batch; (batch = take_batch(relay));)
            g_free(batch);
        await_either(relay, -1);
    }
    return NULL;
}

Relay *relay_start(const char *url, Listener hear, void *data)
{
    Relay *relay = g_new(Relay, 1);
    *relay = (Relay){
        .url = g_strdup(url),
        .hear = hear,
        .data = data,
        .unsent = g_async_queue_new_full(g_free),
        .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
    };
    relay->thread = g_thread_new("relay", run, relay);
    return relay;
}

void relay_stop(Relay *relay)
{
    relay->is_stopping = true;
    eventfd_write(relay->bell, 1);
    g_thread_join(relay->thread);

    close(relay->bell);
    g_async_queue_unref(relay->unsent);
    g_free(relay->url);
    g_free(relay);
}
