#include "worker/disk/cache.h"

#include "worker/disk/files.h"
#include "worker/disk/ledger.h"
#include "worker/disk/room.h"
#include "worker/disk/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define SCRATCH_PREFIX "scratch-"
#define SEAL_FILE "seal"

/* Of an entry that was never measured. The ledger has what entries take beyond this. */
#define USUAL_SIZE 8192

static char *scratch_path(const char *cache)
{
    g_autofree char *id = g_uuid_string_random();
    return g_strconcat(cache, "/entries/" SCRATCH_PREFIX, id, NULL);
}

static bool is_same_file(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* Returns -1 with errno set: EWOULDBLOCK if it is held, ENOENT if it was removed meanwhile. */
static int take_lock(const char *folder, int operation)
{
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return -1;

    int cause = flock(lock, operation) != 0 ? errno : is_same_file(lock, path) ? 0 : ENOENT;
    if (cause == 0)
        return lock;

    close(lock);
    errno = cause;
    return -1;
}

static CacheEntry *hold_folder(const char *cache, const char *folder, int operation, GError **error)
{
    int lock;
    do {
        if (!files_make_folder(folder, error))
            return NULL;
        lock = take_lock(folder, operation);
    } while (lock < 0 && (errno == ENOENT || errno == EINTR));

    if (lock < 0 && errno == EWOULDBLOCK)
        return cache_scratch(cache, error);
    if (lock < 0) {
        error_set_errno(error, "locking %s", folder);
        return NULL;
    }

    futimens(lock, NULL);
    CacheEntry *entry = g_atomic_rc_box_new(CacheEntry);
    *entry = (CacheEntry){ g_strdup(folder), g_build_filename(folder, "content", NULL), lock,
                           strstr(strrchr(folder, '/'), SCRATCH_PREFIX) != NULL };
    return entry;
}

char *cache_usual_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "tare", NULL);
}

CacheEntry *cache_hold(const char *cache, const char *key, Hold hold, GError **error)
{
    g_autofree char *folder = g_build_filename(cache, "entries", key, NULL);
    return hold_folder(cache, folder, hold == HOLD_SHARED ? LOCK_SH : LOCK_EX | LOCK_NB, error);
}

CacheEntry *cache_entry_share(CacheEntry *entry)
{
    return g_atomic_rc_box_acquire(entry);
}

/* It takes a scratch name first, so that nobody finds half of it. */
static bool evict(const char *cache, const char *folder)
{
    g_auto(Descriptor) lock = take_lock(folder, LOCK_EX | LOCK_NB);
    g_autofree char *doomed = scratch_path(cache);
    if (lock >= 0 && rename(folder, doomed) == 0) {
        files_remove(doomed);
        return true;
    }

    /* A full disk may have no room even for a lock or a name. A seal shows what is half gone. */
    bool is_full = errno == ENOSPC || errno == EDQUOT;
    if (is_full)
        files_remove(folder);
    return is_full;
}

static char *read_note(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return seal_read_text(path);
}

static bool write_note(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return seal_write_file(path, text, strlen(text), error);
}

static bool is_intact(const CacheEntry *entry)
{
    g_autofree char *kept = read_note(entry->content, SEAL_FILE);
    g_autofree char *seal = seal_until_reboot(entry->content);
    return g_strcmp0(kept, seal) == 0;
}

CacheEntry *cache_hold_until_reboot(const char *cache, const char *key, GError **error)
{
    CacheEntry *entry = cache_hold(cache, key, HOLD_SHARED, error);
    if (!entry || !cache_entry_is_filled(entry) || is_intact(entry))
        return entry;

    g_autofree char *folder = g_strdup(entry->folder);
    cache_entry_release(entry);
    return evict(cache, folder) ? cache_hold(cache, key, HOLD_SHARED, error)
                                : cache_scratch(cache, error);
}

void cache_entry_condemn(const CacheEntry *entry)
{
    g_autofree char *seal = g_build_filename(entry->content, SEAL_FILE, NULL);
    unlink(seal);
}

bool cache_entry_fill(const CacheEntry *entry, const CacheEntry *draft)
{
    g_autofree char *seal = seal_until_reboot(draft->content);
    if (!write_note(draft->content, SEAL_FILE, seal, NULL) ||
        rename(draft->content, entry->content) != 0)
        return false;

    cache_entry_measure(entry);
    return true;
}

bool cache_entry_is_filled(const CacheEntry *entry)
{
    return g_file_test(entry->content, G_FILE_TEST_IS_DIR);
}

CacheEntry *cache_scratch(const char *cache, GError **error)
{
    g_autofree char *folder = scratch_path(cache);
    return hold_folder(cache, folder, LOCK_EX, error);
}

char *cache_entry_read_note(const CacheEntry *entry, const char *name)
{
    return read_note(entry->folder, name);
}

bool cache_entry_write_note(const CacheEntry *entry, const char *name, const char *text,
                            GError **error)
{
    return write_note(entry->folder, name, text, error);
}

bool cache_entry_jot_note(const CacheEntry *entry, const char *name, const char *text,
                          GError **error)
{
    g_autofree char *path = g_build_filename(entry->folder, name, NULL);
    unlink(path);
    return write_note(entry->folder, name, text, error);
}

static void write_size(const CacheEntry *entry, guint64 known, guint64 more)
{
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, known + more);
    cache_entry_jot_note(entry, "size", text, NULL);

    g_autofree char *cache = g_canonicalize_filename("../..", entry->folder);
    ledger_add(cache, more);
}

guint64 cache_entry_measure(const CacheEntry *entry)
{
    guint64 size = files_size(entry->folder);
    write_size(entry, 0, size);
    return size;
}

void cache_entry_grow(const CacheEntry *entry, guint64 bytes)
{
    g_autofree char *size = read_note(entry->folder, "size");
    if (size)
        write_size(entry, g_ascii_strtoull(size, NULL, 10), bytes);
    else
        cache_entry_measure(entry);
}

static void let_go(void *data)
{
    CacheEntry *entry = data;
    if (entry->is_scratch)
        files_remove(entry->folder);

    /* A child that another thread has just forked holds the descriptor too. */
    flock(entry->lock, LOCK_UN);
    close(entry->lock);
    g_free(entry->folder);
    g_free(entry->content);
}

void cache_entry_release(CacheEntry *entry)
{
    g_atomic_rc_box_release_full(entry, let_go);
}

typedef struct {
    const char *folder;
    guint64 size;
    gint64 used;
} Candidate;

static Candidate examine(const char *folder)
{
    g_autofree char *size = read_note(folder, "size");
    g_autofree char *lock = g_build_filename(folder, "lock", NULL);

    struct stat status = { 0 };
    stat(lock, &status);
    return (Candidate){ folder, size ? g_ascii_strtoull(size, NULL, 10) : USUAL_SIZE,
                        status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec };
}

static int compare_use(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return (a->used > b->used) - (a->used < b->used);
}

/* A tenth more goes than must, so that a full cache is not examined after every job. */
static void evict_oldest(const char *cache, const GPtrArray *folders, guint64 limit)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    guint64 total = 0, count = folders->len;
    for (guint i = 0; i < folders->len; i++) {
        Candidate candidate = examine(folders->pdata[i]);
        g_array_append_val(candidates, candidate);
        total += candidate.size;
    }

    g_array_sort(candidates, compare_use);
    guint64 goal = total > limit ? limit - limit / 10 : limit;
    bool is_cramped = true;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        is_cramped = is_cramped && room_in(cache) != ROOM_AMPLE;
        if ((total > goal || is_cramped) && evict(cache, candidate->folder)) {
            total -= candidate->size;
            count--;
        }
    }
    ledger_set(cache, total - MIN(total, count * USUAL_SIZE));
}

void cache_trim(const char *cache, guint64 limit)
{
    g_autofree char *entries = g_build_filename(cache, "entries", NULL);
    g_autoptr(GDir) names = g_dir_open(entries, 0, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *folder = g_strconcat(entries, "/", name, NULL);
        if (g_str_has_prefix(name, SCRATCH_PREFIX))
            evict(cache, folder);
        else
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }

    double estimate = ledger_sum(cache) + (double)folders->len * USUAL_SIZE;
    if (estimate > (double)limit || room_in(cache) != ROOM_AMPLE)
        evict_oldest(cache, folders, limit);
}
