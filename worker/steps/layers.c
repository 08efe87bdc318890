#include "worker/steps/layers.h"

#include "worker/files.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *layer, *other;
    bool compares_content;
    GStrvBuilder *different;
} Comparison;

static bool has_same_target(const char *link, const char *other_link)
{
    g_autofree char *target = g_file_read_link(link, NULL);
    g_autofree char *other_target = g_file_read_link(other_link, NULL);
    return g_strcmp0(target, other_target) == 0;
}

static bool compare_entry(const FTSENT *entry, void *data)
{
    const Comparison *comparison = data;
    if (entry->fts_info != FTS_F && entry->fts_info != FTS_SL)
        return true;

    const char *path = entry->fts_path + strlen(comparison->layer);
    g_autofree char *twin = g_strconcat(comparison->other, path, NULL);

    struct stat status;
    bool is_same = lstat(twin, &status) == 0;
    if (is_same && comparison->compares_content)
        is_same = entry->fts_info == FTS_SL
                      ? has_same_target(entry->fts_path, twin)
                      : files_are_equal(comparison->layer, path, comparison->other, path);
    if (!is_same)
        g_strv_builder_add(comparison->different, path);
    return true;
}

GStrv layers_compare(const char *base, const char *head)
{
    g_autoptr(GStrvBuilder) different = g_strv_builder_new();
    files_walk(head, compare_entry, &(Comparison){ head, base, true, different });
    files_walk(base, compare_entry, &(Comparison){ base, head, false, different });
    return g_strv_builder_end(different);
}
