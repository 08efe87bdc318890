#include "worker/explain/blame/listing.h"

#include "core/text.h"
#include "core/verdict/verdict.h"
#include "worker/explain/source_text.h"

/* Past this many lines, files are listed without theirs. */
#define MAX_LINES 30000
#define MAX_LINE_LENGTH 500

static bool has_any_code(const SourceFile *file, const Changes *changes)
{
    GHashTableIter each;
    void *resolved;
    g_hash_table_iter_init(&each, changes->resolved[SIDE_HEAD]);
    while (g_hash_table_iter_next(&each, NULL, &resolved))
        if (resolved == file)
            return true;
    return false;
}

/* A source file that is in no program that ran has no line that ran. */
static void mark_unbuilt(Changes *changes, const SourceFile *file)
{
    if (!changes->has_seen_lines || !path_is_compiled(file->path) || has_any_code(file, changes))
        return;

    GHashTableIter each;
    ChangedLine *line;
    g_hash_table_iter_init(&each, file->changed);
    while (g_hash_table_iter_next(&each, NULL, (void **)&line))
        if (line->is_code && !line->change->is_inert)
            line->reach = REACH_MISSED;
}

static const ChangedLine *find_changed(const Changes *changes, const DiffFile *file,
                                       const DiffLine *line)
{
    if (!changes || line->origin == ' ')
        return NULL;

    bool is_added = line->origin == '+';
    const SourceFile *source = g_hash_table_lookup(changes->files[is_added ? SIDE_HEAD : SIDE_BASE],
                                                   is_added ? file->new_path : file->old_path);
    return source_file_line(source, is_added ? line->new_line : line->old_line);
}

static json_t *list_line(const DiffLine *line, const ChangedLine *changed)
{
    g_autofree char *printable = text_printable(line->text);
    g_autofree char *text = text_shorten(printable, MAX_LINE_LENGTH);
    json_t *item = json_pack("{ss# ss}", "origin", &line->origin, 1, "text", text);

    if (line->old_line)
        json_object_set_new(item, "base", json_integer(line->old_line));
    if (line->new_line)
        json_object_set_new(item, "head", json_integer(line->new_line));
    if (changed && changed->reach != REACH_UNKNOWN)
        json_object_set_new(item, "executed", json_boolean(changed->reach == REACH_EXECUTED));
    if (changed && changed->costs)
        json_object_set(item, "costs", changed->costs);
    return item;
}

/* Returns the hunks, or null if there is no room for them, and adds to the missed lines. */
static json_t *list_hunks(const Changes *changes, const DiffFile *file, size_t *room,
                          json_t *missed)
{
    g_autoptr(json_t) hunks = json_array();
    size_t count = 0;

    for (guint i = 0; i < file->hunks->len; i++) {
        const GArray *lines = ((DiffHunk *)file->hunks->pdata[i])->lines;
        json_t *items = json_array();
        json_array_append_new(hunks, items);

        for (guint j = 0; j < lines->len; j++) {
            const DiffLine *line = &g_array_index(lines, DiffLine, j);
            const ChangedLine *changed = find_changed(changes, file, line);
            if (changed && changed->reach == REACH_MISSED && changed->is_code)
                json_array_append_new(missed, json_integer(line->new_line));
            if (++count <= *room)
                json_array_append_new(items, list_line(line, changed));
        }
    }

    if (count > *room || file->is_too_large)
        return json_null();
    *room -= count;
    return g_steal_pointer(&hunks);
}

void listing_report(json_t *report, const Diff *diff, Changes *changes)
{
    size_t room = MAX_LINES;

    for (guint i = 0; i < MIN(diff->files->len, MAX_LINES); i++) {
        const DiffFile *file = diff->files->pdata[i];
        const SourceFile *source =
            changes && file->new_path
                ? g_hash_table_lookup(changes->files[SIDE_HEAD], file->new_path)
                : NULL;
        if (source)
            mark_unbuilt(changes, source);

        g_autoptr(json_t) missed = json_array();
        report_add(report, "diff",
                   json_pack("{so so sb so}", "base", json_text(file->old_path), "head",
                             json_text(file->new_path), "binary", file->is_binary, "hunks",
                             list_hunks(changes, file, &room, missed)));
        if (json_array_size(missed) > 0)
            report_add(report, "unexecuted",
                       json_pack("{so sO}", "file", json_text(file->new_path), "lines", missed));
    }
}
