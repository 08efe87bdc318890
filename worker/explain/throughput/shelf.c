#include "worker/explain/throughput/shelf.h"

#include "core/digest.h"
#include "worker/disk/cache.h"
#include "worker/disk/files.h"

#include <string.h>

/* Raise it when an answer's shape or meaning changes. */
#define FORMAT "throughput 2"

/* A shelf in use is never the cache's oldest entry, so it has a limit of its own. */
#define MAX_SIZE (256 << 20)

struct Shelf {
    CacheEntry *entry;
    bool has_grown;
};

Shelf *shelf_open(const char *cache, const char *owner)
{
    g_autofree char *key = digest_texts(FORMAT, owner, NULL);
    g_autoptr(CacheEntry) entry = cache_hold(cache, key, HOLD_SHARED, NULL);
    if (!entry || !files_make_folder(entry->content, NULL))
        return NULL;

    Shelf *shelf = g_new0(Shelf, 1);
    shelf->entry = g_steal_pointer(&entry);
    return shelf;
}

void shelf_close(Shelf *shelf)
{
    if (!shelf)
        return;

    if (shelf->has_grown && cache_entry_measure(shelf->entry) > MAX_SIZE) {
        files_remove(shelf->entry->content);
        cache_entry_measure(shelf->entry);
    }
    cache_entry_release(shelf->entry);
    g_free(shelf);
}

json_t *shelf_find(const Shelf *shelf, const char *key)
{
    g_autoptr(GMappedFile) file = shelf ? files_map(shelf->entry->content, key) : NULL;
    if (!file)
        return NULL;
    return json_parse(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), NULL);
}

void shelf_keep(Shelf *shelf, const char *key, const json_t *answer)
{
    if (!shelf)
        return;

    g_autofree char *path = g_build_filename(shelf->entry->content, key, NULL);
    g_autofree char *text = json_print(answer);
    shelf->has_grown |= files_replace(path, text, strlen(text));
}
