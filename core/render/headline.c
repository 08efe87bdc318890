/* headline.c - the report's sentences: the verdict, what was compared, and what went wrong. */
#include "core/render/sections.h"

#include "core/metric.h"
#include "core/units.h"

#include <math.h>

#define MAX_FAILURES 5
#define MAX_INPUTS 8

static const char *describe_count(Page *page, const json_t *row)
{
    double percent = json_get_number(row, "percent");
    const char *signed_size = page_keep(page, units_format_percent(percent));
    return page_format(page, "executes %s %s instructions", signed_size + (percent != 0),
                       percent > 0 ? "more" : "fewer");
}

static const char *describe_time(Page *page, const json_t *report, const json_t *row)
{
    double ratio = 1 + json_get_number(row, "percent") / 100;
    const char *speed = ratio > 1 ? page_format(page, "%.2f× slower", ratio)
                                  : page_format(page, "%.2f× faster", 1 / ratio);

    const json_t *count =
        report_find_row(report, json_get_text(row, "benchmark"), METRIC_INSTRUCTIONS);
    if (!count || !json_is_number(json_object_get(count, "percent")))
        return page_format(page, "is %s", speed);
    if (row_is(count, "unchanged"))
        return page_format(page, "executes the same instructions, %s", speed);
    return page_format(page, "is %s, %s it %s", speed,
                       row_is(count, json_get_text(row, "status")) ? "and" : "though",
                       describe_count(page, count));
}

static const char *describe_change(Page *page, const json_t *report, const json_t *row)
{
    const char *metric = json_get_text(row, "metric");
    double percent = json_get_number(row, "percent");

    if (percent != 0 && g_strcmp0(metric, METRIC_WALL_TIME) == 0)
        return describe_time(page, report, row);
    if (percent != 0 && g_strcmp0(metric, METRIC_INSTRUCTIONS) == 0)
        return describe_count(page, row);
    return page_format(page, "moves by %s in %s", row_change(page, row), page_plain(page, metric));
}

/* An average could hide a regression, so the sentence names the row that moved most. */
static const char *describe_move(Page *page, const json_t *report, const char *verdict)
{
    g_autoptr(GPtrArray) rows = report_rows_of_note(report);
    const json_t *worst = NULL;
    size_t others = 0;

    for (guint i = 0; i < rows->len; i++) {
        if (json_get_flag(rows->pdata[i], "decides") && row_is(rows->pdata[i], verdict)) {
            others += worst != NULL;
            worst = worst ? worst : rows->pdata[i];
        }
    }

    return page_format(
        page, "%s %s%s", page_code(page, json_get_text(worst, "benchmark")),
        describe_change(page, report, worst),
        others ? page_format(page, ", and %s %s", page_count(page, others, "more row"), verdict)
               : "");
}

void render_headline(Page *page, const json_t *report)
{
    const char *verdict = json_get_text(report, "verdict");

    if (!verdict)
        render_estimate_headline(page, report);
    else if (g_strcmp0(verdict, "regressed") == 0)
        page_paragraph(page, "%s %s.%s", page_toned(page, "Regressed:", TONE_BAD),
                       describe_move(page, report, verdict), render_mean(page, report));
    else if (g_strcmp0(verdict, "improved") == 0)
        page_paragraph(page, "%s %s.%s", page_toned(page, "Improved:", TONE_GOOD),
                       describe_move(page, report, verdict), render_mean(page, report));
    else if (g_strcmp0(verdict, "unchanged") == 0)
        page_paragraph(page, "%s no deciding row passed its threshold.",
                       page_toned(page, "Unchanged:", TONE_GOOD));
    else
        page_paragraph(page, "%s %s.", page_toned(page, "Inconclusive:", TONE_DOUBTFUL),
                       page_plain(page, json_get_text(report, "reason")));
}

static const char *describe_side(Page *page, const json_t *side)
{
    const char *commit = json_get_text(side, "commit");
    const char *id = page_format(page, "%.10s", commit ? commit : json_get_text(side, "tree"));
    return page_format(page, "%s %s", commit ? "commit" : "tree", page_code(page, id));
}

static void render_reuse(Page *page, const json_t *report)
{
    size_t index, reused = 0;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        reused += json_get_flag(row, "reused");

    if (json_get_flag(json_object_get(report, "head"), "build_reused"))
        page_paragraph(page,
                       "The build looks at nothing that the patch changes, so it was reused.");
    if (reused > 0)
        page_paragraph(page, "Reused %s from the base, whose runs look at nothing that differs.",
                       page_count(page, reused, "count"));
}

static void render_stored_sides(Page *page, const json_t *report)
{
    page_paragraph(page,
                   "Compared the %s results of %s with those of %s: %s in the environment %s.",
                   page_plain(page, json_get_text(report, "engine")),
                   describe_side(page, json_object_get(report, "head")),
                   describe_side(page, json_object_get(report, "base")),
                   page_count(page, json_array_size(json_object_get(report, "rows")), "row"),
                   page_code(page, json_get_text(report, "environment")));
}

void render_sides(Page *page, const json_t *report)
{
    const char *engine = json_get_text(report, "engine");
    if (g_strcmp0(engine, ENGINE_IMPORTED) == 0 || g_strcmp0(engine, ENGINE_STORED) == 0) {
        render_stored_sides(page, report);
        return;
    }

    const json_t *base = json_object_get(report, "base"), *head = json_object_get(report, "head");
    if (!engine || !json_get_text(base, "tree") || !json_get_text(head, "tree"))
        return;

    const char *title = json_get_text(report, "title");
    page_paragraph(page, "Weighed %s%s against %s with the %s engine.", describe_side(page, head),
                   title ? page_format(page, " (%s)", page_code(page, title)) : "",
                   describe_side(page, base), page_plain(page, json_get_text(report, "engine")));
    render_reuse(page, report);
}

void render_failures(Page *page, const json_t *report)
{
    const json_t *failures = json_object_get(report, "failures");
    size_t count = json_array_size(failures);

    for (size_t i = 0; i < MIN(count, MAX_FAILURES); i++) {
        const json_t *failure = json_array_get(failures, i);
        const char *reason = json_get_text(failure, "reason"), *log = json_get_text(failure, "log");
        bool has_log = log && *log;

        if (g_strcmp0(reason, json_get_text(report, "reason")) != 0)
            page_paragraph(page, "%s %s.", page_toned(page, "Failed:", TONE_BAD),
                           page_plain(page, reason));
        else if (has_log)
            page_paragraph(page, "The end of its log:");
        page_block(page, log);
    }
    if (count > MAX_FAILURES)
        page_paragraph(page, "The JSON report has %s.",
                       page_count(page, count - MAX_FAILURES, "more failure"));
}

static void render_inputs(Page *page, const json_t *inputs)
{
    const json_t *files = json_object_get(inputs, "files");
    size_t count = json_array_size(files);

    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MAX_INPUTS); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               page_code(page, json_string_value(json_array_get(files, i))));
    if (count > MAX_INPUTS)
        g_string_append_printf(list, " and %zu more", count - MAX_INPUTS);

    page_paragraph(page, "Note: %s reads %s, which the patch changes; other input is other work.",
                   page_code(page, json_get_text(inputs, "benchmark")), list->str);
}

void render_notes(Page *page, const json_t *report)
{
    size_t index;
    json_t *item;

    json_array_foreach(json_object_get(report, "inputs"), index, item)
        render_inputs(page, item);
    json_array_foreach(json_object_get(report, "notes"), index, item)
        page_paragraph(page, "Note: %s.", page_plain(page, json_string_value(item)));
}
