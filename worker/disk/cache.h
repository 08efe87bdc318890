/* cache.h - folders that outlive a job, within a size limit, and scratch folders that do not.
 *
 * Each entry is a folder with a lock in it, held by whoever uses it. So any number of threads and
 * processes can share a cache, and what a killed one leaves behind is known by its free lock.
 */
#pragma once

#include "core/error.h"

typedef struct {
    char *folder;  /* Holds the lock, and small notes of its user's. */
    char *content; /* A path within it; its user makes it. */
    int lock;
    bool is_scratch;
} CacheEntry;

typedef enum {
    HOLD_SHARED,
    HOLD_ALONE, /* Gives a scratch entry instead, if someone else holds this one. */
} Hold;

/* Where the cache is, unless the user names a folder. */
char *cache_usual_folder(void);

CacheEntry *cache_hold(const char *cache, const char *key, Hold hold, GError **error);

/* For content whose folders never change once it is filled. If they have, or the machine has
 * started anew, the entry comes back empty. Files at the top of the content must vouch for
 * themselves. */
CacheEntry *cache_hold_until_reboot(const char *cache, const char *key, GError **error);

/* Has such an entry come back empty the next time. */
void cache_entry_condemn(const CacheEntry *entry);

/* The same entry, to be released once more. */
CacheEntry *cache_entry_share(CacheEntry *entry);

/* Moves a draft's content into the entry, unless somebody has filled that already. */
bool cache_entry_fill(const CacheEntry *entry, const CacheEntry *draft);
bool cache_entry_is_filled(const CacheEntry *entry);

/* An entry that is removed when it is released. */
CacheEntry *cache_scratch(const char *cache, GError **error);

/* Call after writing to an entry. Returns its size. */
guint64 cache_entry_measure(const CacheEntry *entry);

/* The same without a look at the entry, for bytes that were added to it. */
void cache_entry_grow(const CacheEntry *entry, guint64 bytes);

/* A note is NULL until it is written, and if it is damaged. */
char *cache_entry_read_note(const CacheEntry *entry, const char *name);
bool cache_entry_write_note(const CacheEntry *entry, const char *name, const char *text,
                            GError **error);

/* Writing over a note waits for the disk. This does not, but others may find none meanwhile. */
bool cache_entry_jot_note(const CacheEntry *entry, const char *name, const char *text,
                          GError **error);

void cache_entry_release(CacheEntry *entry);

/* Removes abandoned scratch entries, then the least recently used ones until the rest fit and the
 * disk has ample room. */
void cache_trim(const char *cache, guint64 limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheEntry, cache_entry_release)
