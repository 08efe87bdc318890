/* session.c - the sandbox's launcher: start bubblewrap, keep the end of its output, and watch the
 * limits that can only be seen from outside. The runner watches the others. */
#include "worker/disk/files.h"
#include "worker/disk/room.h"
#include "worker/sandbox/account.h"
#include "worker/sandbox/disk_watch.h"
#include "worker/sandbox/image.h"
#include "worker/sandbox/world.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#define LOG_KEPT 65536
#define CHECK_INTERVAL_MS 50

/* How long after its own time limit a runner that has not ended is given up on. */
#define RUNNER_GRACE_SECONDS 10

typedef struct {
    int ours, theirs;
} Pipe;

typedef struct {
    const Session *session;
    gint64 started, checked;
    guint64 output;
    DiskWatch disk;
} Watch;

static Stop check(Watch *watch)
{
    const Session *session = watch->session;
    watch->checked = g_get_monotonic_time();

    if (watch->output > session->sandbox->limits.output)
        return STOP_OUTPUT;
    if ((guint64)(watch->checked - watch->started) / G_USEC_PER_SEC >
        session->seconds + RUNNER_GRACE_SECONDS)
        return STOP_TIME;
    return disk_watch_is_over(&watch->disk) ? STOP_DISK : STOP_NONE;
}

static bool is_canceled(const Session *session)
{
    return session->canceled && *session->canceled;
}

static void keep_output(Watch *watch, GString *stream, const char *piece, ssize_t length)
{
    GString *log = watch->session->log;
    g_string_append_len(log, piece, length);
    if (log->len > 4 * LOG_KEPT)
        g_string_erase(log, 0, (gssize)log->len - LOG_KEPT);

    const Tap *tap = &watch->session->tap;
    if (tap->take)
        tap->take(tap->data, piece, length);

    if (stream && stream->len <= MAX_CAPTURED)
        g_string_append_len(stream, piece, length);
    watch->output += length;
}

/* Returns false once both pipes have ended, which they do only when the whole sandbox is gone. */
static bool read_output(Watch *watch, Pipe *pipes)
{
    struct pollfd ready[] = { { pipes[0].ours, POLLIN, 0 }, { pipes[1].ours, POLLIN, 0 } };
    poll(ready, G_N_ELEMENTS(ready), CHECK_INTERVAL_MS);

    for (size_t i = 0; i < G_N_ELEMENTS(ready); i++) {
        char piece[LOG_KEPT];
        ssize_t length = ready[i].revents ? read(pipes[i].ours, piece, sizeof piece) : -1;
        if (length > 0)
            keep_output(watch, watch->session->streams[i], piece, length);
        else if (length == 0)
            close(g_steal_fd(&pipes[i].ours));
    }
    return pipes[0].ours >= 0 || pipes[1].ours >= 0;
}

static Stop supervise(Watch *watch, GPid bubblewrap, Pipe *pipes)
{
    Stop stop = STOP_NONE;

    while (read_output(watch, pipes)) {
        if (stop == STOP_NONE &&
            g_get_monotonic_time() - watch->checked >= CHECK_INTERVAL_MS * 1000)
            stop = check(watch);
        if (stop != STOP_NONE || watch->disk.saw_full_disk || is_canceled(watch->session))
            kill(-bubblewrap, SIGKILL);
    }

    while (waitpid(bubblewrap, NULL, 0) < 0 && errno == EINTR)
        continue;
    return stop != STOP_NONE ? stop : check(watch);
}

/* A group of its own keeps a terminal's signals from it, and lets one kill end a sandbox that is
 * still being set up. */
static void prepare_child(void *staged)
{
    setpgid(0, 0);
    account_enter(staged);
}

static bool open_pipe(Pipe *pipe, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "making a pipe");

    *pipe = (Pipe){ ends[0], ends[1] };
    account_give_descriptor(pipe->theirs); /* So that it can open /dev/stdout. */
    fcntl(pipe->theirs, F_SETPIPE_SZ, 1 << 20);
    return true;
}

static void close_pipe(const Pipe *pipe)
{
    if (pipe->ours >= 0)
        close(pipe->ours);
    if (pipe->theirs >= 0)
        close(pipe->theirs);
}

/* The second pipe is for stderr, if it is open. */
static bool start_bubblewrap(const World *world, const Orders *orders, Pipe *pipes, GPid *child,
                             GError **error)
{
    g_auto(Descriptor) out = g_steal_fd(&pipes[0].theirs), err = g_steal_fd(&pipes[1].theirs);
    g_autoptr(GArray) kept = g_array_copy(world->descriptors);
    g_array_append_val(kept, orders->descriptor);

    /* The runner is process 1 inside, where its variables could be read. */
    static const char *const no_variables[] = { NULL };
    return g_spawn_async_with_pipes_and_fds(
        "/", (const char *const *)world->arguments->pdata, no_variables,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL,
        prepare_child, world->staged, -1, out, err >= 0 ? err : out, (int *)kept->data,
        (int *)kept->data, kept->len, child, NULL, NULL, NULL, error);
}

static void write_limits(const Session *session, Sheet *sheet)
{
    const Limits *limits = &session->sandbox->limits;

    sheet->seconds = session->seconds;
    sheet->spent = session->spent;
    sheet->memory = limits->memory;
    sheet->processes = limits->processes;
    sheet->disk = limits->disk;
    sheet->scratch_is_in_memory = !session->writes_to;

    /* A build may leave a compile server behind, which is no fault. */
    sheet->waits_for_stragglers = !session->writes_to;
}

static bool run(const Launcher *launcher, const Launch *launch, Ending *ending, GError **error)
{
    const Session *session = (const Session *)launcher;

    g_autoptr(Orders) orders = orders_new(launch, session->watched, error);
    g_autoptr(World) world = orders ? world_new(session, launch, orders, error) : NULL;
    if (!world || !launcher_write_input(launcher, launch, error))
        return false;
    write_limits(session, orders->sheet);
    if (launch->keeps_trail)
        sheet_trail(orders->sheet)->marks_glances = session->is_fetch;

    gint64 now = g_get_monotonic_time();
    Watch watch = {
        .session = session, .started = now, .checked = now, .disk = disk_watch_start(session)
    };
    GPid bubblewrap;
    Pipe pipes[] = { { -1, -1 }, { -1, -1 } };
    if (!open_pipe(&pipes[0], error) || (session->keeps_streams && !open_pipe(&pipes[1], error)) ||
        !start_bubblewrap(world, orders, pipes, &bubblewrap, error)) {
        close_pipe(&pipes[0]);
        close_pipe(&pipes[1]);
        return false;
    }
    Stop stop = supervise(&watch, bubblewrap, pipes);

    if (is_canceled(session))
        return fail(error, ERROR_CANCELED, "canceled");
    if (stop == STOP_NONE && disk_watch_ran_out(&watch.disk))
        return room_fail(error);
    if (stop != STOP_NONE)
        orders->sheet->stop = stop;
    else if (!orders->sheet->has_ended)
        return fail(error, ERROR_UNAVAILABLE, "bubblewrap ended early: %s",
                    g_strchomp(session->log->str));

    if (launch->keeps_trail)
        looks_add_trail(session->looks, sheet_trail(orders->sheet));
    orders_read_opened(orders, session->opened);
    return orders_read_ending(orders, ending, error);
}

/* We may be root, and the sandbox is not. A path outside what it shows is not even resolved, which
 * would tell what exists there. */
static int open_shown(const Sandbox *sandbox, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    const char *folder = real ? world_folder_of(sandbox, real) : NULL;
    return folder && account_may_read(folder, real) ? files_open_within("/", real) : -1;
}

int session_open(const Session *session, const char *path)
{
    const Sandbox *sandbox = session->sandbox;
    g_autofree char *plain = g_canonicalize_filename(path, "/");

    if (session->launcher.folder && files_is_within(plain, FOLDER_INSIDE))
        return files_open_within(session->launcher.folder, plain + strlen(FOLDER_INSIDE));
    if (world_folder_of(sandbox, plain))
        return open_shown(sandbox, plain);
    if (sandbox->root && image_shows(plain))
        return files_open_within(sandbox->root, path);

    /* A layer has notes of ours beside these. */
    g_autoptr(GString) real = g_string_new(NULL);
    stack_find(&session->stack, path, real);
    bool is_shown = files_is_within(real->str, "/tare") || files_is_within(real->str, "/tmp");
    return is_shown ? stack_open(&session->stack, path) : -1;
}

static int open_file(const Launcher *launcher, const char *path)
{
    return session_open((const Session *)launcher, path);
}

static _Atomic guint started;

guint session_count(void)
{
    return started;
}

bool session_start(Session *session, const char *scratch, GError **error)
{
    started++;
    g_autofree char *folder = g_build_filename(scratch, "out-XXXXXX", NULL);
    if (!g_mkdtemp(folder))
        return fail_errno(error, "making a folder in %s", scratch);
    account_give(folder);

    session->launcher =
        (Launcher){ g_steal_pointer(&folder), FOLDER_INSIDE, run, open_file, false };
    session->log = g_string_new(NULL);
    for (size_t i = 0; session->keeps_streams && i < G_N_ELEMENTS(session->streams); i++)
        session->streams[i] = g_string_new(NULL);
    return true;
}

void session_clear(Session *session)
{
    if (session->tap.take)
        session->tap.take(session->tap.data, NULL, 0);
    if (!session->launcher.folder)
        return;

    files_remove(session->launcher.folder);
    g_free((char *)session->launcher.folder);
    g_string_free(session->log, TRUE);
    for (size_t i = 0; session->keeps_streams && i < G_N_ELEMENTS(session->streams); i++)
        g_string_free(session->streams[i], TRUE);
}

bool session_run_line(Session *session, const char *line, Ending *ending, GError **error)
{
    /* Times are averaged over layouts; what a build or a set-up leaves behind should repeat. */
    Launch launch = {
        .arguments = (const char *[]){ "sh", "-c", line, NULL },
        .randomises_addresses = !session->writes_to,
        .keeps_trail = session->looks != NULL,
    };
    return run(&session->launcher, &launch, ending, error);
}
