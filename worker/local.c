#include "worker/local.h"

#include "worker/disk/cache.h"

#include <string.h>

#define RESULT_NOTE "result.json"

typedef struct {
    const char *cache;
    const LocalWeighing *request;
} Shelf;

static json_t *find_result(void *data, const char *key)
{
    const Shelf *shelf = data;
    g_autoptr(CacheEntry) entry = cache_hold(shelf->cache, key, HOLD_SHARED, NULL);
    g_autofree char *text = entry ? cache_entry_read_note(entry, RESULT_NOTE) : NULL;
    return text ? json_parse(text, strlen(text), NULL) : NULL;
}

/* A result that cannot be kept is only measured again. */
static void keep_result(void *data, json_t *result)
{
    const Shelf *shelf = data;
    if (!json_get_flag(result, "reusable"))
        return;

    g_autoptr(CacheEntry) entry =
        cache_hold(shelf->cache, json_get_text(result, "key"), HOLD_SHARED, NULL);
    g_autofree char *text = json_print(result);
    if (entry)
        cache_entry_write_note(entry, RESULT_NOTE, text, NULL);
}

static void show_progress(void *data, const char *step)
{
    const Shelf *shelf = data;
    shelf->request->progress(step);
}

static json_t *weigh_request(Workshop *workshop, const LocalWeighing *request, GError **error)
{
    g_autoptr(CacheEntry) objects = cache_scratch(workshop->cache, error);
    g_autoptr(Source) source =
        objects ? source_open_local(request->repository, objects->content, error) : NULL;
    g_autoptr(Sides) sides = source ? source_resolve(source, &request->revision, error) : NULL;
    if (!sides)
        return NULL;

    /* The user's own edits share a layer. A patch or a ref may be anyone's, and gets a new one. */
    bool is_work_tree = !request->revision.head && !request->revision.patch;
    Shelf shelf = { workshop->cache, request };
    Weighing weighing = {
        .project = source_identity(source),
        .review = is_work_tree ? "work tree" : NULL,
        .source = source,
        .sides = sides,
        .is_approved = true,
        .fresh = request->fresh,
        .canceled = request->canceled,
        .client = { find_result, keep_result, show_progress, &shelf },
        .transcript = request->transcript,
    };
    return parts_weigh_all(workshop, &weighing, &request->choice, error);
}

json_t *weigh_locally(Workshop *workshop, const LocalWeighing *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    json_t *report = weigh_request(workshop, request, &cause);
    if (report)
        return report;
    if (workshop_clear_after(workshop, cause))
        return weigh_request(workshop, request, error);

    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}
