/* rows.c - the report's tables of rows. */
#include "core/render/sections.h"

#include "core/metric.h"
#include "core/units.h"

#include <math.h>

#define MAX_ROWS 40

bool row_is(const json_t *row, const char *status)
{
    return g_strcmp0(json_get_text(row, "status"), status) == 0;
}

static bool has_number(const json_t *row, const char *key)
{
    return json_is_number(json_object_get(row, key));
}

const char *row_change(Page *page, const json_t *row)
{
    if (has_number(row, "percent"))
        return page_keep(page, units_format_percent(json_get_number(row, "percent")));
    if (!row_is(row, "regressed") && !row_is(row, "improved"))
        return "";

    double change = json_get_number(row, "head") - json_get_number(row, "base");
    return page_keep(page, units_format_change(change, json_get_text(row, "unit")));
}

static Tone tone_of(const json_t *row)
{
    if (!json_get_flag(row, "decides") || row_is(row, "unchanged") || row_is(row, "added"))
        return TONE_NONE;
    if (row_is(row, "improved"))
        return TONE_GOOD;
    return row_is(row, "regressed") ? TONE_BAD : TONE_DOUBTFUL;
}

static int compare_rows(const void *left, const void *right)
{
    static const int urgency[] = { [TONE_BAD] = 3, [TONE_DOUBTFUL] = 2, [TONE_GOOD] = 1 };

    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    if (tone_of(a) != tone_of(b))
        return urgency[tone_of(b)] - urgency[tone_of(a)];

    double size_a = fabs(json_get_number(a, "percent")),
           size_b = fabs(json_get_number(b, "percent"));
    return (size_a < size_b) - (size_a > size_b);
}

GPtrArray *report_rows_of_note(const json_t *report)
{
    GPtrArray *rows = g_ptr_array_new();

    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (!row_is(row, "unchanged") && (json_get_flag(row, "decides") || !row_is(row, "noisy")))
            g_ptr_array_add(rows, row);

    g_ptr_array_sort(rows, compare_rows);
    return rows;
}

const char *row_threshold(Page *page, const json_t *row)
{
    return page_keep(page, units_format_threshold(json_get_number(row, "threshold")));
}

static void add_row(Page *page, Table *table, const json_t *row)
{
    const char *unit = json_get_text(row, "unit"), *status = json_get_text(row, "status");

    table_add(page, table, json_get_text(row, "benchmark"), TONE_NONE);
    table_add(page, table, row_metric(page, row), TONE_NONE);
    table_add(page, table, render_number(page, row, "base", unit), TONE_NONE);
    table_add(page, table, render_number(page, row, "head", unit), TONE_NONE);
    table_add(page, table, row_change(page, row), tone_of(row));
    table_add(page, table, has_number(row, "threshold") ? row_threshold(page, row) : "-",
              TONE_NONE);
    table_add(page, table,
              json_get_flag(row, "decides") ? status : page_format(page, "%s (advisory)", status),
              tone_of(row));
}

/* A failure has its own paragraph, and the headline may have given this reason already. */
static void render_reason(Page *page, const json_t *report, const json_t *row)
{
    const char *reason = json_get_text(row, "reason"), *headline = json_get_text(report, "reason");

    if (reason && !row_is(row, "failed") && !(headline && g_str_has_suffix(headline, reason)))
        page_paragraph(page, "On %s: %s.", page_code(page, json_get_text(row, "benchmark")),
                       page_plain(page, reason));
}

void render_moved_rows(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE }, { "metric", COLUMN_TEXT },   { "base", COLUMN_NUMBER },
        { "head", COLUMN_NUMBER },    { "change", COLUMN_NUMBER }, { "threshold", COLUMN_NUMBER },
        { "status", COLUMN_TEXT },
    };

    g_autoptr(GPtrArray) rows = report_rows_of_note(report);
    guint shown = MIN(rows->len, MAX_ROWS);

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < shown; i++)
        add_row(page, &table, rows->pdata[i]);
    page_table(page, &table);

    if (rows->len > shown)
        page_paragraph(page, "The JSON report has %s like these.",
                       page_count(page, rows->len - shown, "more row"));
    for (guint i = 0; i < shown; i++)
        render_reason(page, report, rows->pdata[i]);
}

/* "12.4 ms (+1.20%)". The threshold stands beside the count, where it differs from row to row. */
static const char *describe_head(Page *page, const json_t *row, bool with_threshold)
{
    const char *value = render_number(page, row, "head", json_get_text(row, "unit"));
    const char *change = row_change(page, row);

    if (json_get_flag(row, "reused"))
        return page_format(page, "%s (reused)", value);
    if (!*change)
        return value;
    if (with_threshold && row_is(row, "unchanged"))
        return page_format(page, "%s (%s, within %s)", value, change, row_threshold(page, row));
    return page_format(page, "%s (%s%s)", value, change, row_is(row, "noisy") ? ", noisy" : "");
}

/* From each benchmark that has a count on the head, to its rows by metric. */
static json_t *group_rows(const json_t *report)
{
    json_t *benchmarks = json_object();

    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row) {
        const char *name = json_get_text(row, "benchmark");
        const char *metric = json_get_text(row, "metric");
        if (g_strcmp0(metric, METRIC_INSTRUCTIONS) == 0 && has_number(row, "head"))
            json_object_set_new(benchmarks, name, json_object());
        json_object_set(json_object_get(benchmarks, name), metric, row);
    }
    return benchmarks;
}

void render_overview(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE },        { METRIC_INSTRUCTIONS, COLUMN_NUMBER },
        { METRIC_WALL_TIME, COLUMN_NUMBER }, { METRIC_CPU_TIME, COLUMN_NUMBER },
        { METRIC_MAX_RSS, COLUMN_NUMBER },
    };

    g_autoptr(json_t) benchmarks = group_rows(report);
    size_t count = json_object_size(benchmarks), shown = 0;
    if (count == 0)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    const char *name;
    json_t *rows;
    json_object_foreach(benchmarks, name, rows) {
        if (shown++ == MAX_ROWS)
            break;

        table_add(page, &table, name, TONE_NONE);
        for (guint i = 1; i < table.width; i++) {
            const json_t *row = json_object_get(rows, columns[i].title);
            table_add(page, &table, describe_head(page, row, i == 1), tone_of(row));
        }
    }

    page_start_section(
        page, page_format(page, "%s on the head", page_count(page, count, "benchmark")), true);
    page_table(page, &table);
    if (count > MAX_ROWS)
        page_paragraph(page, "The JSON report has the other %zu.", count - MAX_ROWS);
    page_end_section(page);
}
