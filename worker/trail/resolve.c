#include "worker/trail/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>

#define MAX_LINKS 40
#define MAX_PROBES 64

typedef struct {
    const Tracker *tracker;
    char real[TRAIL_PATH_SIZE]; /* The way so far. The root is empty. */
    size_t length;
} Walk;

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (path[length] == '/' || !path[length]);
}

static bool is_own(const char *path)
{
    return is_within(path, "/tare") || is_within(path, "/tmp");
}

/* The system is the same for both sides, and none of its links leads to theirs. */
static bool stays_in_system(const char *real, const char *rest)
{
    if (!is_within(real, "/usr") && !is_within(real, "/lib") && !is_within(real, "/etc"))
        return false;

    for (; *rest; rest++)
        if (rest[0] == '.' && rest[1] == '.')
            return false;
    return true;
}

/* FNV-1a, and never zero. */
static uint64_t hash_of(const char *path, Look look)
{
    uint64_t hash = (0xcbf29ce484222325 ^ look) * 0x100000001b3;
    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * 0x100000001b3;
    return hash | 1;
}

/* The slot that holds the hash, or a free one, or NULL. */
static _Atomic uint64_t *slot_for(Trail *trail, uint64_t hash)
{
    for (uint64_t probe = 0; probe < MAX_PROBES; probe++) {
        _Atomic uint64_t *slot = &trail->seen[((hash >> 24) + probe) % TRAIL_SLOTS];
        uint64_t held = *slot;
        if (held == hash || held == 0)
            return slot;
    }
    return NULL;
}

static bool has_noted(const Walk *walk, Look look)
{
    uint64_t hash = hash_of(walk->real, look);
    const _Atomic uint64_t *slot = slot_for(walk->tracker->trail, hash);
    return slot && *slot == hash;
}

/* The entry comes before its hash, so a race or a kill can only make it come twice. */
static void note(const Walk *walk, Look look)
{
    Trail *trail = walk->tracker->trail;
    uint64_t hash = hash_of(walk->real, look);
    _Atomic uint64_t *slot = slot_for(trail, hash);
    if (slot && *slot == hash)
        return;

    if (is_own(walk->real)) {
        uint64_t size = walk->length + 2, end = trail->size += size;
        if (end > TRAIL_ROOM) {
            trail->is_unsure = true;
            return;
        }
        trail->entries[end - size] = (char)look;
        memcpy(&trail->entries[end - size + 1], walk->real, size - 1);
    }
    if (slot)
        *slot = hash;
}

static bool append(Walk *walk, const char *text, size_t length)
{
    if (walk->length + length >= TRAIL_PATH_SIZE) {
        walk->tracker->trail->is_unsure = true;
        return false;
    }
    memcpy(walk->real + walk->length, text, length);
    walk->real[walk->length += length] = '\0';
    return true;
}

static void append_text(Walk *walk, const char *text)
{
    append(walk, text, strlen(text));
}

static void append_number(Walk *walk, unsigned number)
{
    if (number >= 10)
        append_number(walk, number / 10);
    append(walk, &"0123456789"[number % 10], 1);
}

static void go_up(Walk *walk)
{
    while (walk->length > 0 && walk->real[--walk->length] != '/')
        continue;
    walk->real[walk->length] = '\0';
}

static void go_to_own_process(Walk *walk)
{
    walk->length = 0;
    append_text(walk, walk->tracker->thread ? "/proc/" : "/proc/thread-self");
    if (walk->tracker->thread)
        append_number(walk, walk->tracker->thread);
}

/* Returns false if it is no link. What we may not see, the command perhaps may. */
static bool read_link(const Walk *walk, char target[TRAIL_PATH_SIZE])
{
    long length =
        trail_system_call(SYS_readlinkat, AT_FDCWD, walk->real, target, TRAIL_PATH_SIZE - 1);
    if (length < 0 && length != -EINVAL && length != -ENOENT && length != -ENOTDIR &&
        (length != -EACCES || is_own(walk->real) || is_within(walk->real, "/proc")))
        walk->tracker->trail->is_unsure = true;

    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static bool start_at(Walk *walk, int folder, char scratch[TRAIL_PATH_SIZE])
{
    bool is_known = folder == AT_FDCWD && !walk->tracker->thread &&
                    trail_system_call(SYS_getcwd, (long)scratch, (void *)TRAIL_PATH_SIZE, 0, 0) > 0;
    if (!is_known) {
        go_to_own_process(walk);
        append_text(walk, folder == AT_FDCWD ? "/cwd" : "/fd/");
        if (folder != AT_FDCWD)
            append_number(walk, folder);
        read_link(walk, scratch);
    }

    walk->length = 0;
    append_text(walk, strcmp(scratch, "/") ? scratch : "");
    return *scratch == '/';
}

/* Notes the name that the walk has just reached. Returns whether it is a link. */
static bool pass(Walk *walk, char target[TRAIL_PATH_SIZE])
{
    bool is_in_proc = is_within(walk->real, "/proc");
    if (walk->tracker->thread &&
        (!strcmp(walk->real, "/proc/self") || !strcmp(walk->real, "/proc/thread-self"))) {
        go_to_own_process(walk);
        return false;
    }
    if (!is_in_proc && !walk->tracker->trail->has_linked && has_noted(walk, LOOK_PASS))
        return false;

    bool is_link = read_link(walk, target);
    if (!is_in_proc)
        note(walk, is_link ? LOOK_LINK : LOOK_PASS);
    return is_link;
}

/* Puts the link's target before the rest of the path. */
static bool follow(Walk *walk, const char *target, char path[TRAIL_PATH_SIZE], const char *rest)
{
    size_t length = strlen(target), left = strlen(rest) + 1;
    if (length + left > TRAIL_PATH_SIZE) {
        walk->tracker->trail->is_unsure = true;
        return false;
    }
    memmove(path + length, rest, left);
    memcpy(path, target, length);

    go_up(walk);
    if (*target == '/')
        walk->real[walk->length = 0] = '\0';
    return true;
}

/* Returns false if there is no need or no way to go to the end. */
static bool walk_along(Walk *walk, char path[TRAIL_PATH_SIZE], char target[TRAIL_PATH_SIZE])
{
    int links = 0;

    for (const char *rest = path; *rest;) {
        const char *name = rest + (*rest == '/');
        rest = strchrnul(name, '/');
        size_t length = rest - name;

        if (length <= 2 && !strncmp(name, "..", length)) {
            if (length == 2)
                go_up(walk);
            continue;
        }
        if (!append(walk, "/", 1) || !append(walk, name, length) ||
            stays_in_system(walk->real, rest))
            return false;

        if (pass(walk, target)) {
            if (++links > MAX_LINKS || !follow(walk, target, path, rest))
                return false;
            rest = path;
        }
    }
    return true;
}

bool trail_resolve(const Tracker *tracker, int folder, char path[TRAIL_PATH_SIZE], Look look)
{
    char scratch[TRAIL_PATH_SIZE];
    Walk walk;
    walk.tracker = tracker;
    walk.real[walk.length = 0] = '\0';

    if ((*path != '/' && !start_at(&walk, folder, scratch)) || !walk_along(&walk, path, scratch))
        return false;

    if (look != LOOK_PASS && is_own(walk.real))
        note(&walk, look);

    memcpy(path, walk.real, walk.length + 1);
    return true;
}
