#include "worker/source/watchdog.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define DEFAULT_PATIENCE 120
#define INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

/* Ignored by default, and used by nothing else here. */
#define INTERRUPTION SIGURG

struct Watchdog {
    const Remote *remote;
    pthread_t watched;
    GThread *thread;
    GAsyncQueue *stop;
    _Atomic gint64 last_heard;
    atomic_int ssh_socket; /* A copy, so that the number cannot come to mean another socket. */
};

static _Thread_local Watchdog *watching_this_thread;

bool remote_is_canceled(const Remote *remote)
{
    return remote->canceled && *remote->canceled;
}

guint remote_patience(const Remote *remote)
{
    return remote->patience ? remote->patience : DEFAULT_PATIENCE;
}

/* libgit2 keeps its socket to itself, but calls this in place of libssh2's function of that name.
 */
int libssh2_session_handshake(void *session, int socket);
int libssh2_session_handshake(void *session, int socket)
{
    if (watching_this_thread && watching_this_thread->ssh_socket < 0)
        watching_this_thread->ssh_socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);

    int (*handshake)(void *, int) = dlsym(RTLD_NEXT, "libssh2_session_handshake");
    return handshake(session, socket);
}

void watchdog_feed(Watchdog *watchdog)
{
    watchdog->last_heard = g_get_monotonic_time();
}

bool watchdog_saw_stall(const Watchdog *watchdog)
{
    gint64 silence = g_get_monotonic_time() - watchdog->last_heard;
    return silence > remote_patience(watchdog->remote) * G_TIME_SPAN_SECOND;
}

static void *watch(void *data)
{
    Watchdog *watchdog = data;
    while (!g_async_queue_timeout_pop(watchdog->stop, INTERVAL)) {
        if (!remote_is_canceled(watchdog->remote) && !watchdog_saw_stall(watchdog))
            continue;

        if (watchdog->ssh_socket >= 0)
            shutdown(watchdog->ssh_socket, SHUT_RDWR);
        pthread_kill(watchdog->watched, INTERRUPTION);
    }
    return NULL;
}

static void on_interruption(int signal G_GNUC_UNUSED)
{
}

Watchdog *watchdog_start(const Remote *remote)
{
    sigaction(INTERRUPTION, &(struct sigaction){ .sa_handler = on_interruption }, NULL);

    Watchdog *watchdog = g_new(Watchdog, 1);
    *watchdog = (Watchdog){
        .remote = remote,
        .watched = pthread_self(),
        .stop = g_async_queue_new(),
        .last_heard = g_get_monotonic_time(),
        .ssh_socket = -1,
    };
    watchdog->thread = g_thread_new("fetch watchdog", watch, watchdog);
    watching_this_thread = watchdog;
    return watchdog;
}

void watchdog_stop(Watchdog *watchdog)
{
    watching_this_thread = NULL;
    g_async_queue_push(watchdog->stop, watchdog);
    g_thread_join(watchdog->thread);
    g_async_queue_unref(watchdog->stop);
    if (watchdog->ssh_socket >= 0)
        close(watchdog->ssh_socket);
    g_free(watchdog);
}
