#include "worker/explain/blame/listing.h"

#include "core/text.h"
#include "core/verdict/verdict.h"
#include "worker/explain/blame/marks.h"
#include "worker/explain/blame/packed_diff.h"

#include <string.h>

/* Past this many lines, files are listed without theirs. */
#define MAX_LINES 30000
#define MAX_LINE_LENGTH 500

static guint count_changed_lines(const Diff *diff)
{
    guint count = 0;
    for (guint i = 0; i < diff->files->len; i++) {
        const GPtrArray *hunks = ((DiffFile *)diff->files->pdata[i])->hunks;
        for (guint j = 0; j < hunks->len; j++) {
            const GArray *lines = ((DiffHunk *)hunks->pdata[j])->lines;
            for (guint k = 0; k < lines->len; k++)
                count += g_array_index(lines, DiffLine, k).origin != ' ';
        }
    }
    return count;
}

Listing *listing_new(Diff *diff)
{
    guint count = count_changed_lines(diff);
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){ .diff = diff,
                          .packed_diff = diff_pack(diff),
                          .marks = g_byte_array_new_take(g_malloc0(count), count),
                          .costs = g_new0(json_t *, count) };
    return listing;
}

void listing_free(Listing *listing)
{
    for (guint i = 0; i < listing->marks->len; i++)
        json_decref(listing->costs[i]);

    g_free(listing->costs);
    g_byte_array_unref(listing->marks);
    g_bytes_unref(listing->packed_diff);
    diff_free(listing->diff);
    g_free(listing);
}

static void add_cost(Listing *listing, json_t *item)
{
    json_int_t index;
    const char *benchmark;
    double cost;
    if (json_unpack(item, "[I s F]", &index, &benchmark, &cost) != 0 ||
        (guint64)index >= listing->marks->len)
        return;

    if (!listing->costs[index])
        listing->costs[index] = json_object();
    json_object_set_new(listing->costs[index], benchmark, report_number(cost));
}

void listing_add_marks(Listing *listing, json_t *marks)
{
    const char *reach = json_get_text(marks, "reach");
    if (!reach || strlen(reach) != listing->marks->len) {
        listing->is_partial = true;
        return;
    }

    for (guint i = 0; i < listing->marks->len; i++)
        listing->marks->data[i] = CLAMP(reach[i] - '0', listing->marks->data[i], MARK_EXECUTED);

    size_t index;
    json_t *cost;
    json_array_foreach(json_object_get(marks, "costs"), index, cost)
        add_cost(listing, cost);
}

/* Where the writing of a listing has got to. */
typedef struct {
    const Listing *listing;
    guint next; /* Among the changed lines. */
    size_t room;
} Cursor;

static json_t *list_line(const DiffLine *line, Mark mark, json_t *costs)
{
    g_autofree char *printable = text_printable(line->text);
    g_autofree char *text = text_shorten(printable, MAX_LINE_LENGTH);
    json_t *item = json_pack("{ss# ss}", "origin", &line->origin, 1, "text", text);

    if (line->old_line)
        json_object_set_new(item, "base", json_integer(line->old_line));
    if (line->new_line)
        json_object_set_new(item, "head", json_integer(line->new_line));
    if (mark != MARK_NONE && mark != MARK_UNKNOWN)
        json_object_set_new(item, "executed", json_boolean(mark == MARK_EXECUTED));
    if (costs)
        json_object_set(item, "costs", costs);
    return item;
}

static Mark take_mark(Cursor *cursor, const DiffLine *line, json_t **costs)
{
    if (line->origin == ' ')
        return MARK_NONE;

    const Listing *listing = cursor->listing;
    *costs = listing->costs[cursor->next];
    Mark mark = listing->marks->data[cursor->next++];
    return listing->is_partial && mark != MARK_EXECUTED ? MARK_NONE : mark;
}

/* Returns the hunks, or null if there is no room for them, and adds to the missed lines. */
static json_t *list_hunks(Cursor *cursor, const DiffFile *file, json_t *missed)
{
    g_autoptr(json_t) hunks = json_array();
    size_t count = 0;

    for (guint i = 0; i < file->hunks->len; i++) {
        const GArray *lines = ((DiffHunk *)file->hunks->pdata[i])->lines;
        json_t *items = json_array();
        json_array_append_new(hunks, items);

        for (guint j = 0; j < lines->len; j++) {
            const DiffLine *line = &g_array_index(lines, DiffLine, j);
            json_t *costs = NULL;
            Mark mark = take_mark(cursor, line, &costs);
            if (mark == MARK_MISSED || mark == MARK_UNBUILT)
                json_array_append_new(missed, json_integer(line->new_line));
            if (++count <= cursor->room)
                json_array_append_new(items, list_line(line, mark, costs));
        }
    }

    if (count > cursor->room || file->is_too_large)
        return json_null();
    cursor->room -= count;
    return g_steal_pointer(&hunks);
}

void listing_report(const Listing *listing, json_t *report)
{
    const GPtrArray *files = listing->diff->files;
    Cursor cursor = { listing, 0, MAX_LINES };

    for (guint i = 0; i < MIN(files->len, MAX_LINES); i++) {
        const DiffFile *file = files->pdata[i];
        g_autoptr(json_t) missed = json_array();
        report_add(report, "diff",
                   json_pack("{so so sb so}", "base", json_text(file->old_path), "head",
                             json_text(file->new_path), "binary", file->is_binary, "hunks",
                             list_hunks(&cursor, file, missed)));
        if (json_array_size(missed) > 0)
            report_add(report, "unexecuted",
                       json_pack("{so sO}", "file", json_text(file->new_path), "lines", missed));
    }
}
