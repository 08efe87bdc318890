#include "server/server.h"

#include "core/url.h"
#include "server/history/historian.h"
#include "server/http/http.h"
#include "server/http/listener.h"
#include "server/http/meter.h"
#include "server/http/throttle.h"
#include "server/jobs/upkeep.h"
#include "server/outbox/outbox.h"
#include "server/resident.h"
#include "server/retention.h"
#include "server/store/queue_upkeep.h"
#include "server/store/replies.h"
#include "server/store/sessions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define CARETAKERS_PAUSE (50 * G_TIME_SPAN_MILLISECOND)
#define PAUSES_IN_A_ROUND 5
#define ROUNDS_IN_A_SECOND 4
#define BOOT_ID "/proc/sys/kernel/random/boot_id"

struct Server {
    char *folder, *seat;
    int seat_lock;
    Service service;
    Http *http;
    Outbox *outbox;
    Historian *historian;
    char *address, *worker_token;
    bool has_tokens;

    GThread *caretaker; /* For work on the database, which may block. */
    atomic_bool is_stopping;
    atomic_int keep_days, label_seconds;

    gint64 next_upkeep;
    guint64 requests; /* As of the last upkeep. */
    bool was_idle;
};

static bool try_lock(Server *server, const char *path, int flags)
{
    if (server->seat_lock >= 0)
        close(server->seat_lock);

    g_free(server->seat);
    server->seat = g_strdup(path);
    server->seat_lock = open(path, O_RDONLY | O_CLOEXEC | flags, 0600);
    return server->seat_lock >= 0 && flock(server->seat_lock, LOCK_EX | LOCK_NB) == 0;
}

/* A server takes the jobs of whoever had its seat for lost. The first seat is the folder itself,
 * and there are others only if the database can be shared. */
static bool take_seat(Server *server, GError **error)
{
    bool is_seated = try_lock(server, server->folder, O_DIRECTORY);

    for (int number = 2; !is_seated && errno == EWOULDBLOCK; number++) {
        if (!database_is_remote(server->service.database))
            return fail(error, ERROR_UNAVAILABLE, "another tare serve is using %s", server->folder);

        g_autofree char *path = g_strdup_printf("%s/server-%d.lock", server->folder, number);
        is_seated = try_lock(server, path, O_CREAT);
    }
    return is_seated || fail_errno(error, "cannot lock %s", server->seat);
}

/* Machines and containers that share a database may have the same host name and paths. No two
 * servers can lock the same file of the same running kernel. */
static char *name_seat(const Server *server, GError **error)
{
    if (!database_is_remote(server->service.database))
        return g_strconcat(g_get_host_name(), ":", server->seat, NULL);

    struct stat file;
    g_autofree char *boot = NULL;
    if (!g_file_get_contents(BOOT_ID, &boot, NULL, error))
        return NULL;
    if (fstat(server->seat_lock, &file) != 0) {
        error_set_errno(error, "cannot read %s", server->seat);
        return NULL;
    }
    return g_strdup_printf("%s:%lu:%lu", g_strchomp(boot), file.st_dev, file.st_ino);
}

static bool recover(Transaction *transaction, void *data, GError **error)
{
    Server *server = data;
    g_autofree char *name = name_seat(server, error);
    if (!name)
        return false;

    queue_reclaim_built_in(transaction, name);

    g_free(server->worker_token);
    server->worker_token = store_renew_built_in_token(transaction, name);
    server->has_tokens = store_has_tokens(transaction);
    return true;
}

static bool open_data(Server *server, const DataOptions *data, GError **error)
{
    Service *service = &server->service;

    return (server->folder = data_make_folder(data, error)) &&
           (service->database = data_open_database(data, error)) && take_seat(server, error) &&
           (service->vault = data_open_vault(server->folder, service->database, error)) &&
           database_transact(service->database, TO_WRITE, recover, server, error);
}

static bool keep_up(Transaction *transaction, void *unused G_GNUC_UNUSED,
                    GError **error G_GNUC_UNUSED)
{
    store_forget_old_replies(transaction);
    return true;
}

/* Once a second. */
static void tidy(Server *server)
{
    if (server->keep_days > 0)
        retention_sweep(server->service.database, server->keep_days);

    g_autoptr(GError) error = NULL;
    if (!database_transact(server->service.database, TO_WRITE, keep_up, NULL, &error))
        g_message("cannot tidy the database: %s", error->message);
}

static void *take_care(void *data)
{
    Server *server = data;
    Upkeep upkeep = { .lease_seconds = server->service.lease_seconds };
    bool was_well = true;

    for (guint64 round = 0; !server->is_stopping; round++) {
        g_autoptr(GError) error = NULL;
        upkeep.label_seconds = server->label_seconds;

        bool is_well = upkeep_run(&upkeep, server->service.database, &error);
        if (is_well != was_well)
            g_message("%s%s", is_well ? "the database answers again" : "cannot tend the queue: ",
                      is_well ? "" : error->message);
        if (is_well && round % ROUNDS_IN_A_SECOND == 0)
            tidy(server);
        was_well = is_well;

        for (int i = 0; i < PAUSES_IN_A_ROUND && !server->is_stopping; i++)
            g_usleep(CARETAKERS_PAUSE);
    }
    return NULL;
}

Server *server_start(const DataOptions *data, const char *listen, const char *url,
                     int lease_seconds, GError **error)
{
    g_autoptr(Server) server = g_new0(Server, 1);
    server->seat_lock = -1;
    server->service.lease_seconds = lease_seconds;
    server->service.outage_seconds = DEFAULT_OUTAGE_SECONDS;
    server->label_seconds = DEFAULT_LABEL_SECONDS;
    server->service.meter = meter_new();
    server->service.throttle = throttle_new(DEFAULT_RATE);

    if (!open_data(server, data, error))
        return NULL;

    int listener = listener_open(listen, &server->address, error);
    if (listener < 0)
        return NULL;

    server->service.url = url_without_slash(url ? url : server->address);
    if (!(server->http = http_start(&server->service, listener, error)))
        return NULL;

    server->outbox = outbox_start(&server->service);
    server->caretaker = g_thread_new("caretaker", take_care, server);
    server->historian = historian_start(server->service.database);
    return g_steal_pointer(&server);
}

void server_free(Server *server)
{
    server->is_stopping = true;
    g_clear_pointer(&server->caretaker, g_thread_join);
    g_clear_pointer(&server->http, http_stop);
    g_clear_pointer(&server->outbox, outbox_stop);
    g_clear_pointer(&server->historian, historian_stop);
    g_clear_pointer(&server->service.vault, vault_free);
    g_clear_pointer(&server->service.database, database_free);
    if (server->seat_lock >= 0)
        close(server->seat_lock);

    g_free(server->service.meter);
    g_free(server->service.throttle);
    g_free(server->service.url);
    g_free(server->folder);
    g_free(server->seat);
    g_free(server->address);
    g_free(server->worker_token);
    g_free(server);
}

/* Or a burst of work would leave the server large for good. */
static void shrink_if_idle(Server *server)
{
    guint64 requests = http_count_requests(server->http);
    bool is_idle = requests == server->requests;

    if (is_idle && !server->was_idle) {
        database_shrink(server->service.database);
        resident_shrink();
    }
    server->requests = requests;
    server->was_idle = is_idle;
}

void server_tick(Server *server)
{
    http_end_overdue_waits(server->http);
    if (g_get_monotonic_time() < server->next_upkeep)
        return;
    server->next_upkeep = g_get_monotonic_time() + G_TIME_SPAN_SECOND;

    http_end_abandoned_waits(server->http);
    shrink_if_idle(server);
}

void server_keep_for(Server *server, int days)
{
    server->keep_days = days;
}

void server_wait_for_repositories(Server *server, int seconds)
{
    server->service.outage_seconds = seconds;
}

void server_wait_for_labels(Server *server, int seconds)
{
    server->label_seconds = seconds;
}

void server_limit_rate(Server *server, int rate)
{
    throttle_set_rate(server->service.throttle, rate);
}

void server_log_requests(Server *server)
{
    server->service.meter->logs_all = true;
}

const char *server_address(const Server *server)
{
    return server->address;
}

const char *server_worker_token(const Server *server)
{
    return server->worker_token;
}

bool server_has_tokens(const Server *server)
{
    return server->has_tokens;
}

static bool add_link(Transaction *transaction, void *code, GError **error G_GNUC_UNUSED)
{
    store_add_sign_in_link(transaction, code);
    return true;
}

char *server_sign_in_link(const Server *server, GError **error)
{
    g_autofree char *code = secret_random(16);
    if (!database_transact(server->service.database, TO_WRITE, add_link, code, error))
        return NULL;
    return g_strconcat(server->service.url, "/sign-in#", code, NULL);
}
