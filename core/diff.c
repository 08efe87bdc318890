#include "core/diff.h"

static void line_clear(void *line)
{
    g_free(((DiffLine *)line)->text);
}

static void hunk_free(DiffHunk *hunk)
{
    g_array_unref(hunk->lines);
    g_free(hunk);
}

static void file_free(DiffFile *file)
{
    g_free(file->old_path);
    g_free(file->new_path);
    g_ptr_array_unref(file->hunks);
    g_free(file);
}

Diff *diff_new(void)
{
    Diff *diff = g_new(Diff, 1);
    diff->files = g_ptr_array_new_with_free_func((GDestroyNotify)file_free);
    return diff;
}

void diff_free(Diff *diff)
{
    g_ptr_array_unref(diff->files);
    g_free(diff);
}

DiffFile *diff_add_file(Diff *diff, const char *old_path, const char *new_path)
{
    DiffFile *file = g_new(DiffFile, 1);
    *file = (DiffFile){
        .old_path = g_strdup(old_path),
        .new_path = g_strdup(new_path),
        .hunks = g_ptr_array_new_with_free_func((GDestroyNotify)hunk_free),
    };
    g_ptr_array_add(diff->files, file);
    return file;
}

DiffHunk *diff_add_hunk(DiffFile *file, guint old_start, guint old_count, guint new_start,
                        guint new_count)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(DiffLine));
    g_array_set_clear_func(lines, line_clear);

    DiffHunk *hunk = g_new(DiffHunk, 1);
    *hunk = (DiffHunk){ old_start, old_count, new_start, new_count, lines };
    g_ptr_array_add(file->hunks, hunk);
    return hunk;
}
