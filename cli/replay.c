#include "cli/replay.h"

#include "worker/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#define STREAMS 3

struct Replay {
    int streams[STREAMS]; /* Our own, as they were. */
    guint runs;
    off_t start, end; /* Where the first run found and left a file; -1 for other input. */
    int record;       /* Of a pipe; -1 for other input. */
    int record_error; /* A value of errno. */

    GThread *feeder;
    int feed; /* The pipe's end that the feeder writes to, and closes. */
    int finished;
};

/* Returns false if the run ends first. The input may never end, so nothing else may block. */
static bool wait_for(const Replay *replay, int descriptor, short event)
{
    struct pollfd sources[] = { { descriptor, event, 0 }, { replay->finished, POLLIN, 0 } };
    while (poll(sources, G_N_ELEMENTS(sources), -1) < 0 && errno == EINTR)
        continue;
    return !sources[1].revents;
}

static void *feed(void *data)
{
    Replay *replay = data;
    bool is_first = replay->runs == 0;
    int source = is_first ? replay->streams[STDIN_FILENO] : replay->record;

    /* A pipe that is ready takes this much whole. */
    char piece[PIPE_BUF];
    while (wait_for(replay, replay->feed, POLLOUT) && wait_for(replay, source, POLLIN)) {
        ssize_t length = TEMP_FAILURE_RETRY(read(source, piece, sizeof piece));
        if (length <= 0 || TEMP_FAILURE_RETRY(write(replay->feed, piece, length)) != length)
            break;

        errno = ENOSPC; /* For a short write. */
        if (is_first && write(replay->record, piece, length) != length)
            replay->record_error = errno;
    }
    close(replay->feed);
    return NULL;
}

static bool start_feeder(Replay *replay, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "making a pipe");

    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    lseek(replay->record, 0, SEEK_SET);
    replay->feed = ends[1];
    replay->feeder = g_thread_new("feeder", feed, replay);
    return true;
}

static bool open_record(Replay *replay, GError **error)
{
    g_autofree char *path = NULL;
    replay->record = g_file_open_tmp("tare-XXXXXX", &path, error);
    if (replay->record < 0)
        return false;

    unlink(path);
    fcntl(replay->record, F_SETFD, FD_CLOEXEC);
    replay->finished = eventfd(0, EFD_CLOEXEC);
    return replay->finished >= 0 || fail_errno(error, "preparing to record the input");
}

Replay *replay_new(GError **error)
{
    struct stat input = { 0 };
    fstat(STDIN_FILENO, &input);

    g_autoptr(Replay) replay = g_new(Replay, 1);
    *replay = (Replay){ .start = lseek(STDIN_FILENO, 0, SEEK_CUR), .record = -1, .finished = -1 };
    for (int i = 0; i < STREAMS; i++)
        replay->streams[i] = fcntl(i, F_DUPFD_CLOEXEC, STREAMS);

    if ((S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode)) && !open_record(replay, error))
        return NULL;
    return g_steal_pointer(&replay);
}

void replay_free(Replay *replay)
{
    for (int i = 0; i < STREAMS; i++)
        close(replay->streams[i]);
    close(replay->record);
    close(replay->finished);
    g_free(replay);
}

static bool prepare_repeat(const Replay *replay, GError **error)
{
    errno = replay->record_error;
    if (errno != 0)
        return fail_errno(error, "recording the command's input");

    g_auto(Descriptor) nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return fail_errno(error, "opening /dev/null");

    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    if (replay->start < 0)
        dup2(nothing, STDIN_FILENO);
    else
        lseek(STDIN_FILENO, replay->start, SEEK_SET);
    return true;
}

static bool start_run(Replay *replay, GError **error)
{
    return (replay->runs == 0 || prepare_repeat(replay, error)) &&
           (replay->record < 0 || start_feeder(replay, error));
}

static void end_run(Replay *replay)
{
    if (replay->feeder) {
        eventfd_write(replay->finished, 1);
        g_thread_join(g_steal_pointer(&replay->feeder));
        eventfd_read(replay->finished, &(eventfd_t){ 0 });
    }

    for (int i = 0; i < STREAMS; i++)
        dup2(replay->streams[i], i);

    if (replay->runs++ == 0)
        replay->end = lseek(STDIN_FILENO, 0, SEEK_CUR);
    else if (replay->start >= 0)
        lseek(STDIN_FILENO, replay->end, SEEK_SET);
}

bool replay_count(Replay *replay, const Engine *engine, const Launcher *launcher,
                  const Counting *counting, Count *count, GError **error)
{
    if (!replay)
        return engine->count(launcher, counting, count, error);

    bool ran = start_run(replay, error) && engine->count(launcher, counting, count, error);
    end_run(replay);
    return ran;
}
