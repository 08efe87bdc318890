/* A GVariant. A side that lacks the file has an empty path. */
#include "worker/explain/blame/packed_diff.h"

#define LINES "a(yuuay)"
#define HUNKS "a(uuuu" LINES ")"
#define FILES "a(ayaybb" HUNKS ")"

static GVariant *pack_lines(const GArray *lines)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(LINES));
    for (guint i = 0; i < lines->len; i++) {
        const DiffLine *line = &g_array_index(lines, DiffLine, i);
        g_variant_builder_add(&all, "(yuu^ay)", line->origin, line->old_line, line->new_line,
                              line->text);
    }

    /* Laid flat at once, since a line's five values take many times its size. */
    GVariant *packed = g_variant_builder_end(&all);
    g_variant_get_data(packed);
    return packed;
}

static GVariant *pack_hunks(const GPtrArray *hunks)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(HUNKS));
    for (guint i = 0; i < hunks->len; i++) {
        const DiffHunk *hunk = hunks->pdata[i];
        g_variant_builder_add(&all, "(uuuu@*)", hunk->old_start, hunk->old_count, hunk->new_start,
                              hunk->new_count, pack_lines(hunk->lines));
    }
    return g_variant_builder_end(&all);
}

GBytes *diff_pack(const Diff *diff)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(FILES));
    for (guint i = 0; i < diff->files->len; i++) {
        const DiffFile *file = diff->files->pdata[i];
        g_variant_builder_add(&all, "(^ay^aybb@*)", file->old_path ? file->old_path : "",
                              file->new_path ? file->new_path : "", file->is_binary,
                              file->is_too_large, pack_hunks(file->hunks));
    }

    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_builder_end(&all));
    return g_variant_get_data_as_bytes(packed);
}

static void unpack_hunks(DiffFile *file, GVariantIter *hunks)
{
    guint old_start, old_count, new_start, new_count;
    GVariantIter *lines;

    while (g_variant_iter_next(hunks, "(uuuu" LINES ")", &old_start, &old_count, &new_start,
                               &new_count, &lines)) {
        DiffHunk *hunk = diff_add_hunk(file, old_start, old_count, new_start, new_count);
        DiffLine line;
        while (g_variant_iter_next(lines, "(yuu^ay)", &line.origin, &line.old_line, &line.new_line,
                                   &line.text))
            g_array_append_val(hunk->lines, line);
        g_variant_iter_free(lines);
    }
}

Diff *diff_unpack(GBytes *bytes)
{
    g_autoptr(GVariant) all = g_variant_new_from_bytes(G_VARIANT_TYPE(FILES), bytes, TRUE);
    GVariantIter files, *hunks;
    g_variant_iter_init(&files, all);

    Diff *diff = diff_new();
    const char *old, *new;
    gboolean is_binary, is_too_large;
    while (g_variant_iter_next(&files, "(^&ay^&aybb" HUNKS ")", &old, &new, &is_binary,
                               &is_too_large, &hunks)) {
        DiffFile *file = diff_add_file(diff, *old ? old : NULL, *new ? new : NULL);
        file->is_binary = is_binary;
        file->is_too_large = is_too_large;
        unpack_hunks(file, hunks);
        g_variant_iter_free(hunks);
    }
    return diff;
}
