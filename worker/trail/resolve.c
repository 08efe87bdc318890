#include "worker/trail/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define MAX_LINKS 40
#define MAX_PROBES 64

/* Tells the hash of a call as it was made from those of entries. */
#define WHOLE_CALL 256

typedef struct {
    const Tracker *tracker;
    char real[TRAIL_PATH_SIZE]; /* The way so far. The root is empty. */
    size_t length;
    bool has_met_link;
} Walk;

static bool is_within(const char *path, const char *folder)
{
    for (; *folder; path++, folder++)
        if (*path != *folder)
            return false;
    return *path == '/' || !*path;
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

/* By words, and never zero. */
static uint64_t hash_more(uint64_t hash, const char *text, size_t length)
{
    for (size_t done = 0; done <= length; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (length - done >= sizeof word)
            __builtin_memcpy(&word, text + done, sizeof word);
        else
            memcpy(&word, text + done, length - done);

        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
        hash ^= hash >> 32;
    }
    return hash | 1;
}

static uint64_t hash_of(const Walk *walk, unsigned look)
{
    return hash_more(look * 0xd6e8feb86659fd93, walk->real, walk->length);
}

/* The slot that holds the hash, or a free one, or NULL. */
static _Atomic uint64_t *slot_for(Trail *trail, uint64_t hash)
{
    for (uint64_t probe = 0; probe < MAX_PROBES && !trail->is_raw; probe++) {
        _Atomic uint64_t *slot = &trail->seen[((hash >> 24) + probe) % TRAIL_SLOTS];
        uint64_t held = *slot;
        if (held == hash || held == 0)
            return slot;
    }
    return NULL;
}

/* What was no link stays none, until the command shifts its files. */
static bool still_knows(Trail *trail, uint64_t hash)
{
    const _Atomic uint64_t *slot = trail->has_shifted ? NULL : slot_for(trail, hash);
    return slot && *slot == hash;
}

/* The entry comes before its hash, so a race or a kill can only make it come twice. */
static void note(const Walk *walk, Look look)
{
    Trail *trail = walk->tracker->trail;
    uint64_t hash = hash_of(walk, look);
    _Atomic uint64_t *slot = slot_for(trail, hash);
    if (slot && *slot == hash)
        return;

    if (is_own(walk->real) || trail->is_raw) {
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
    while (walk->length > 0 && walk->real[walk->length] != '/')
        walk->length--;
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

static void ask_for_folder(Walk *walk, int folder, char path[TRAIL_PATH_SIZE])
{
    go_to_own_process(walk);
    append_text(walk, folder == AT_FDCWD ? "/cwd" : "/fd/");
    if (folder != AT_FDCWD)
        append_number(walk, folder);
    read_link(walk, path);
}

static const char *find_folder(Walk *walk, int folder, char scratch[TRAIL_PATH_SIZE])
{
    const Tracker *tracker = walk->tracker;
    if (folder == AT_FDCWD && !tracker->thread &&
        trail_system_call(SYS_getcwd, (long)scratch, (void *)TRAIL_PATH_SIZE, NULL, 0) > 0)
        return scratch;

    KnownFolder *known = tracker->trail->has_shifted ? NULL : tracker->known;
    struct stat status = { 0 };
    if (!known || trail_system_call(SYS_fstat, folder, &status, NULL, 0) != 0 ||
        !S_ISDIR(status.st_mode)) {
        ask_for_folder(walk, folder, scratch);
        return scratch;
    }

    if (known->device != status.st_dev || known->inode != status.st_ino) {
        ask_for_folder(walk, folder, known->path);
        known->device = status.st_dev;
        known->inode = status.st_ino;
    }
    return known->path;
}

static bool start(Walk *walk, const Tracker *tracker, int folder, const char *path)
{
    char scratch[TRAIL_PATH_SIZE];
    *scratch = '\0';
    walk->tracker = tracker;
    walk->has_met_link = false;
    const char *origin = *path == '/' ? "/" : find_folder(walk, folder, scratch);

    walk->length = 0;
    append_text(walk, strcmp(origin, "/") != 0 ? origin : "");
    return *origin == '/';
}

/* Notes the name that the walk has just reached. Returns whether it is a link. */
static bool pass(Walk *walk, char target[TRAIL_PATH_SIZE])
{
    bool is_in_proc = is_within(walk->real, "/proc");
    if (walk->tracker->thread &&
        (!strcmp(walk->real, "/proc/self") || !strcmp(walk->real, "/proc/thread-self"))) {
        go_to_own_process(walk);
        walk->has_met_link = true;
        return false;
    }
    if (!is_in_proc && still_knows(walk->tracker->trail, hash_of(walk, LOOK_PASS)))
        return false;

    bool is_link = read_link(walk, target);
    walk->has_met_link |= is_link || is_in_proc;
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
    for (size_t i = 0; i < length; i++)
        path[i] = target[i];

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

static bool finish(Walk *walk, char path[TRAIL_PATH_SIZE], Look look)
{
    char target[TRAIL_PATH_SIZE];
    if (!walk_along(walk, path, target))
        return false;

    if (look != LOOK_PASS && is_own(walk->real))
        note(walk, look);
    return true;
}

bool trail_resolve(const Tracker *tracker, int folder, char path[TRAIL_PATH_SIZE], Look look)
{
    Walk walk = { 0 };
    if (!start(&walk, tracker, folder, path) || !finish(&walk, path, look))
        return false;

    memcpy(path, walk.real, walk.length + 1);
    return true;
}

void trail_note_path(const Tracker *tracker, int folder, char path[TRAIL_PATH_SIZE], Look look)
{
    Walk walk = { 0 };
    if (stays_in_system(path, path) || !start(&walk, tracker, folder, path))
        return;

    uint64_t hash = hash_more(hash_of(&walk, WHOLE_CALL | look), path, strlen(path));
    if (still_knows(tracker->trail, hash) || !finish(&walk, path, look) || walk.has_met_link)
        return;

    _Atomic uint64_t *slot = slot_for(tracker->trail, hash);
    if (slot)
        *slot = hash;
}
