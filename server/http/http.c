#include "server/http/http.h"

#include "server/http/exchange.h"

#include <string.h>
#include <sys/resource.h>

/* A thread that syncs a commit holds up its other connections, so have a few even on one core. */
#define THREADS 4

/* Each has a connection to the database. SQLite takes one writer at a time. */
#define REMOTE_READERS 6
#define REMOTE_WRITERS 6
#define LOCAL_WRITERS 2
#define VERIFIERS 2

#define MAX_OPEN_FILES 16384
#define OTHER_FILES 256 /* For the database and the built-in workers. */
#define IDLE_SECONDS 60
#define CONNECTION_MEMORY ((size_t)32 << 10) /* Holds the headers, and their cookies twice. */
#define FAREWELL (2 * G_TIME_SPAN_SECOND)

struct Http {
    struct MHD_Daemon *daemon;
    Exchanges exchanges;
};

/* Returns how many connections there is room for. */
static guint raise_file_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, MAX_OPEN_FILES);
    setrlimit(RLIMIT_NOFILE, &limit);

    return limit.rlim_cur - MIN(OTHER_FILES, limit.rlim_cur / 2);
}

static size_t leave_encoded(void *unused G_GNUC_UNUSED,
                            struct MHD_Connection *connection G_GNUC_UNUSED, char *text)
{
    return strlen(text);
}

Http *http_start(const Service *service, int listener, GError **error)
{
    guint max_connections = raise_file_limit();

    Http *http = g_new0(Http, 1);
    http->exchanges.service = service;
    http->exchanges.parking = parking_new();
    http->exchanges.max_waiters = max_connections / 4 * 3;

    bool is_remote = database_is_remote(service->database);
    http->exchanges.readers = is_remote ? errands_new(REMOTE_READERS) : NULL;
    http->exchanges.writers = errands_new(is_remote ? REMOTE_WRITERS : LOCAL_WRITERS);
    http->exchanges.verifiers = errands_new(VERIFIERS);
    database_listen(service->database, parking_announce, http->exchanges.parking);

    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        exchange_continue, &http->exchanges,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_end, &http->exchanges,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_THREAD_POOL_SIZE, THREADS,
        MHD_OPTION_CONNECTION_LIMIT, max_connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
        MHD_OPTION_END);
    /* clang-format on */
    if (http->daemon)
        return http;

    error_set_errno(error, "cannot start the HTTP server");
    http_stop(http);
    return NULL;
}

void http_stop(Http *http)
{
    /* libmicrohttpd aborts if it is stopped with a connection suspended. */
    parking_close(http->exchanges.parking);

    gint64 deadline = g_get_monotonic_time() + FAREWELL;
    while (http->exchanges.ended < http->exchanges.begun && g_get_monotonic_time() < deadline)
        g_usleep(G_TIME_SPAN_MILLISECOND);

    if (http->exchanges.readers)
        errands_close(http->exchanges.readers);
    errands_close(http->exchanges.writers);
    errands_close(http->exchanges.verifiers);

    g_clear_pointer(&http->daemon, MHD_stop_daemon);
    g_clear_pointer(&http->exchanges.readers, errands_free);
    errands_free(http->exchanges.writers);
    errands_free(http->exchanges.verifiers);
    database_stop_listening(http->exchanges.service->database, parking_announce);
    parking_free(http->exchanges.parking);
    g_free(http);
}

guint64 http_count_requests(const Http *http)
{
    return http->exchanges.ended;
}

void http_end_overdue_waits(Http *http)
{
    parking_resume_overdue(http->exchanges.parking);
}

void http_end_abandoned_waits(Http *http)
{
    parking_resume_abandoned(http->exchanges.parking);
}
