#include "worker/explain/throughput/shelf.h"

#include "core/digest.h"
#include "worker/disk/cache.h"
#include "worker/disk/files.h"
#include "worker/reader/inside.h"

#include <string.h>

/* Raise it when an answer's shape or meaning changes. */
#define FORMAT "throughput 2"

/* A shelf in use is never the cache's oldest entry, so it has a limit of its own. */
#define MAX_SIZE (256 << 20)
#define BLOCK_SIZE 4096

struct Shelf {
    CacheEntry *entry; /* NULL in a reader. */
    size_t growth;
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

Shelf *shelf_open_inside(void)
{
    return g_new0(Shelf, 1);
}

void shelf_close(Shelf *shelf)
{
    if (!shelf)
        return;

    if (shelf->growth > 0 && cache_entry_measure(shelf->entry) > MAX_SIZE) {
        files_remove(shelf->entry->content);
        cache_entry_measure(shelf->entry);
    }
    g_clear_pointer(&shelf->entry, cache_entry_release);
    g_free(shelf);
}

static json_t *call_worker(const char *name, const char *key, const json_t *answer)
{
    g_autoptr(json_t) reply =
        inside_call(json_pack("{ss ss sO*}", "call", name, "key", key, "answer", answer));
    return json_incref(json_object_get(reply, "answer"));
}

json_t *shelf_find(const Shelf *shelf, const char *key)
{
    if (shelf && !shelf->entry)
        return call_worker("find", key, NULL);

    g_autoptr(GMappedFile) file = shelf ? files_map(shelf->entry->content, key) : NULL;
    if (!file)
        return NULL;
    return json_parse(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), NULL);
}

void shelf_keep(Shelf *shelf, const char *key, const json_t *answer)
{
    if (shelf && !shelf->entry)
        json_decref(call_worker("keep", key, answer));
    if (!shelf || !shelf->entry || shelf->growth > MAX_SIZE)
        return;

    g_autofree char *path = g_build_filename(shelf->entry->content, key, NULL);
    g_autofree char *text = json_print(answer);
    if (files_replace(path, text, strlen(text)))
        shelf->growth += strlen(text) + BLOCK_SIZE;
}

json_t *shelf_serve(void *shelf, const json_t *call)
{
    const char *name = json_get_text(call, "call"), *key = json_get_text(call, "key");
    const json_t *answer = json_object_get(call, "answer");
    if (!key || !*key || key[strspn(key, "0123456789abcdef")])
        return NULL;

    if (g_strcmp0(name, "keep") == 0 && json_is_object(answer))
        shelf_keep(shelf, key, answer);
    return g_strcmp0(name, "find") == 0 ? json_pack("{so*}", "answer", shelf_find(shelf, key))
                                        : NULL;
}
