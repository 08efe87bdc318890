/* line_notes.c - notes for the lines of a patch that caused a regression. */
#include "core/render/comment.h"

#include "core/digest.h"
#include "core/metric.h"
#include "core/render/sections.h"
#include "core/units.h"

#define MAX_NOTES 3
#define LEAST_SHARE 0.1 /* Of the row's change. */

/* Review systems take a note only on a line that their own diff shows. */
static const json_t *find_added_line(const json_t *file, json_int_t number)
{
    size_t i, j;
    json_t *hunk, *line;
    json_array_foreach(json_object_get(file, "hunks"), i, hunk)
        json_array_foreach(hunk, j, line)
            if (json_get_integer(line, "head") == number &&
                g_strcmp0(json_get_text(line, "origin"), "+") == 0)
                return line;
    return NULL;
}

/* The report's diff goes into submodules, and a review system's does not. */
static bool is_in_submodule(const json_t *report, const char *path)
{
    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(report, "manifests"), index, entry) {
        g_autofree char *folder = g_strconcat(json_get_text(entry, "file"), "/", NULL);
        if (folder && g_str_has_prefix(path, folder))
            return true;
    }
    return false;
}

static const json_t *find_file(const json_t *report, const char *path)
{
    size_t index;
    json_t *file;
    json_array_foreach(json_object_get(report, "diff"), index, file)
        if (path && g_strcmp0(json_get_text(file, "head"), path) == 0)
            return file;
    return NULL;
}

/* NULL unless the entry is a real part of a regression that decides. */
static const char *describe_cost(Page *page, const json_t *report, const json_t *entry)
{
    const char *benchmark = json_get_text(entry, "benchmark");
    bool is_time = g_strcmp0(json_get_text(entry, "metric"), METRIC_WALL_TIME) == 0;
    const json_t *row =
        report_find_row(report, benchmark, is_time ? METRIC_WALL_TIME : METRIC_INSTRUCTIONS);
    if (!row_is(row, "regressed") || !json_get_flag(row, "decides"))
        return NULL;

    if (is_time)
        return page_format(page, "This line is a likely cause of %s in the time of %s.",
                           row_change(page, row), page_code(page, benchmark));

    double delta = json_get_number(entry, "delta");
    double change = json_get_number(row, "head") - json_get_number(row, "base");
    if (delta <= 0 || delta < LEAST_SHARE * change)
        return NULL;

    return page_format(page, "This line %s %s instructions to %s, which regressed by %s.",
                       json_get_flag(entry, "guess") ? "likely adds" : "adds",
                       page_keep(page, units_format(delta, "count")), page_code(page, benchmark),
                       row_change(page, row));
}

static json_t *note_of_entry(Page *page, const json_t *report, const json_t *entry)
{
    const char *path = json_get_text(entry, "file"), *cost = describe_cost(page, report, entry);
    if (!cost || g_strcmp0(json_get_text(entry, "side"), "head") != 0)
        return NULL;

    json_int_t number = json_get_integer(entry, "line");
    const json_t *file = find_file(report, path);
    const char *source = json_get_text(find_added_line(file, number), "text");
    if (!source || is_in_submodule(report, path))
        return NULL;

    const char *base_path = json_get_text(file, "base");
    g_autofree char *words = g_strstrip(g_strdup(source));
    g_autofree char *identity = digest_texts(path, words, NULL);
    return json_pack("{s:s, s:s, s:I, s:s, s:s}", "file", path, "base_file",
                     base_path ? base_path : path, "line", number, "text", cost, "identity",
                     identity);
}

json_t *comment_list_notes(const json_t *report, const Markup *markup)
{
    Page *page = page_new(markup);
    g_autoptr(json_t) taken = json_object();
    json_t *notes = json_array();

    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(report, "blame"), index, entry) {
        if (json_array_size(notes) == MAX_NOTES)
            break;

        g_autoptr(json_t) note = note_of_entry(page, report, entry);
        const char *identity = json_get_text(note, "identity");
        if (note && !json_object_get(taken, identity)) {
            json_object_set_new(taken, identity, json_true());
            json_array_append(notes, note);
        }
    }

    g_free(page_finish(page));
    return notes;
}
