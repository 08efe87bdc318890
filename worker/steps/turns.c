#include "worker/steps/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* A verdict holds under any noise, so no job waits for ever: the other may be suspended. */
#define DOOR_PATIENCE (10 * G_TIME_SPAN_MINUTE)
#define ROOM_PATIENCE (30 * G_TIME_SPAN_SECOND)
#define POLL_INTERVAL (5 * G_TIME_SPAN_MILLISECOND)

struct Seats {
    GMutex queue; /* Held while waiting, so that one who needs all seats is not passed over. */
    GMutex lock;
    GCond has_changed;
    guint all, free;
};

Seats *seats_new(void)
{
    Seats *seats = g_new0(Seats, 1);
    seats->all = seats->free = g_get_num_processors();
    return seats;
}

static guint seats_take(Seats *seats, guint wanted)
{
    g_autoptr(GMutexLocker) queue = g_mutex_locker_new(&seats->queue);
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&seats->lock);
    guint count = MIN(wanted, seats->all);

    while (seats->free < count)
        g_cond_wait(&seats->has_changed, &seats->lock);
    seats->free -= count;
    return count;
}

static void seats_leave(Seats *seats, guint count)
{
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&seats->lock);
    seats->free += count;
    g_cond_signal(&seats->has_changed);
}

static int take_lock(const Job *job, const char *name, int operation, GTimeSpan patience)
{
    g_autofree char *path = g_build_filename(job->workshop->cache, name, NULL);
    const atomic_bool *canceled = job->weighing->canceled;
    gint64 deadline = g_get_monotonic_time() + patience;

    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    for (int polls = 0; flock(lock, operation | LOCK_NB) != 0 && errno == EWOULDBLOCK; polls++) {
        if (g_get_monotonic_time() > deadline || (canceled && *canceled))
            break;
        if (polls == G_TIME_SPAN_SECOND / POLL_INTERVAL)
            job_progress(job, "waiting for another job on this machine");
        g_usleep(POLL_INTERVAL);
    }
    return lock;
}

/* A child that another thread has just forked holds the descriptor too. */
static void release_lock(int lock)
{
    if (lock >= 0) {
        flock(lock, LOCK_UN);
        close(lock);
    }
}

Turn turn_take(const Job *job, guint seats)
{
    Turn turn = { job->seats, job->seats && seats ? seats_take(job->seats, seats) : 0, -1, -1 };

    int door = take_lock(job, "door", LOCK_SH, DOOR_PATIENCE);
    turn.room = take_lock(job, "room", LOCK_SH, 0);
    release_lock(door);
    return turn;
}

Turn turn_take_alone(const Job *job)
{
    Turn turn = { .door = take_lock(job, "door", LOCK_EX, DOOR_PATIENCE) };
    turn.room = take_lock(job, "room", LOCK_EX, ROOM_PATIENCE);
    return turn;
}

void turn_end(Turn *turn)
{
    release_lock(turn->room);
    release_lock(turn->door);
    if (turn->taken)
        seats_leave(turn->seats, turn->taken);
}
