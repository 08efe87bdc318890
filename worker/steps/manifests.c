#include "worker/steps/manifests.h"

#include "core/manifests/manifests.h"

#define MAX_ENTRIES 5000

static bool read_side(const Job *job, const Side *side, const char *path, GBytes **content,
                      GError **error)
{
    *content = source_read_file(job->weighing->source, side->tree, path, MANIFEST_MAX_SIZE, error);
    if (!*content && error_kind(*error) == ERROR_NOT_FOUND)
        g_clear_error(error);
    return !*error;
}

static bool report_file(const Job *job, const char *path, json_t *entries, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) base = NULL, head = NULL;
    g_autoptr(json_t) changes = NULL;

    if (read_side(job, &job->base, path, &base, &cause) &&
        read_side(job, &job->head, path, &head, &cause) &&
        (changes = manifest_compare(path, base, head, &cause)))
        return json_array_extend(entries, changes) == 0;

    if (!error_is_refusal(cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    report_add_note(job->report, "the changes to %s are not listed: %s", path, cause->message);
    return true;
}

bool manifests_report(const Job *job, GError **error)
{
    json_t *entries = json_object_get(job->report, "manifests");
    for (GStrv path = job->changed; *path && json_array_size(entries) <= MAX_ENTRIES; path++)
        if (manifest_is_known(*path) && !report_file(job, *path, entries, error))
            return false;

    if (json_array_size(entries) > MAX_ENTRIES)
        report_add_note(job->report, "only the first %d changed dependencies are listed",
                        MAX_ENTRIES);
    while (json_array_size(entries) > MAX_ENTRIES)
        json_array_remove(entries, json_array_size(entries) - 1);
    return true;
}
