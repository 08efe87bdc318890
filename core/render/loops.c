/* loops.c - what llvm-mca says of the loops that changed: a short table, and the worst in full. */
#include "core/render/sections.h"

#include "core/render/report.h"
#include "core/units.h"

#include <math.h>

#define MAX_LOOPS 12
#define MAX_UNCHANGED 4
#define MAX_IN_FULL 2
#define NOTABLE_CHANGE 0.25

static const json_t *newest_side(const json_t *loop)
{
    const json_t *head = json_object_get(loop, "head");
    return json_is_object(head) ? head : json_object_get(loop, "base");
}

bool loop_has_run(const json_t *loop)
{
    return json_object_get(newest_side(loop), "iterations") != NULL;
}

static const char *figure(Page *page, const json_t *loop, const char *side, const char *key)
{
    const json_t *number = json_object_get(json_object_get(loop, side), key);
    return json_is_number(number) ? page_format(page, "%.2f", json_number_value(number)) : "-";
}

static const char *both_figures(Page *page, const json_t *loop, const char *key)
{
    return page_format(page, "%s → %s", figure(page, loop, "base", key),
                       figure(page, loop, "head", key));
}

const char *loop_name(Page *page, const json_t *loop)
{
    const char *function = json_get_text(loop, "function"), *file = json_get_text(loop, "file");
    if (!file || json_get_integer(loop, "line") == 0)
        return function;
    return page_format(page, "%.60s (%s:%" JSON_INTEGER_FORMAT ")", function, file,
                       json_get_integer(loop, "line"));
}

static double cycles_in_all(const json_t *loop, const char *name)
{
    const json_t *side = json_object_get(loop, name);
    return json_get_number(side, "cycles_per_iteration") *
           MAX(json_get_number(side, "iterations"), 1);
}

/* Code that was only read counts as one iteration. */
static double weight_of(const json_t *loop)
{
    return fabs(cycles_in_all(loop, "head") - cycles_in_all(loop, "base"));
}

static int compare_loops(const void *left, const void *right)
{
    double a = weight_of(*(json_t *const *)left), b = weight_of(*(json_t *const *)right);
    return (a < b) - (a > b);
}

static const char *both_counts(Page *page, const json_t *loop)
{
    if (!loop_has_run(loop))
        return "-";
    return page_format(page, "%s → %s",
                       render_number(page, json_object_get(loop, "base"), "iterations", "count"),
                       render_number(page, json_object_get(loop, "head"), "iterations", "count"));
}

/* An unrolled loop has longer iterations and fewer, so only their product compares. */
static const char *change_in_all(Page *page, const json_t *loop)
{
    double base = cycles_in_all(loop, "base"), head = cycles_in_all(loop, "head");
    return base > 0 && head > 0 ? page_keep(page, units_format_percent((head / base - 1) * 100))
                                : "-";
}

static void add_loop(Page *page, Table *table, const json_t *loop)
{
    const char *cells[] = {
        json_get_text(loop, loop_has_run(loop) ? "benchmark" : "cpu"),
        loop_name(page, loop),
        json_get_text(loop, "status"),
        both_counts(page, loop),
        both_figures(page, loop, "cycles_per_iteration"),
        change_in_all(page, loop),
        both_figures(page, loop, "ipc"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        table_add(page, table, cells[i], TONE_NONE);
}

static void render_sentence(Page *page, const json_t *loop, GHashTable *said)
{
    const json_t *side = newest_side(loop), *base = json_object_get(loop, "base");
    const char *problem = json_get_text(json_get_text(base, "problem") ? base : side, "problem");
    const char *subject = page_format(page, "%s on %s", page_code(page, loop_name(page, loop)),
                                      page_plain(page, json_get_text(loop, "cpu")));

    if (!g_hash_table_add(said, (char *)subject))
        return;
    if (problem)
        page_paragraph(page, "%s was not analysed: %s.", subject, page_plain(page, problem));
    else
        page_paragraph(page, "%s: %s%s%s.", subject,
                       page_plain(page, json_get_text(side, "bottleneck")),
                       json_get_integer(side, "calls") ? "; what it calls is not counted" : "",
                       json_get_integer(side, "string_instructions")
                           ? "; its repeated string instructions are not counted"
                           : "");
}

/* A terminal cannot fold the tables away, so there they must have something to show. */
static bool is_dull(const Page *page, const json_t *loop)
{
    const char *status = json_get_text(loop, "status");
    if (!loop_has_run(loop))
        return false;
    if (g_strcmp0(status, "changed") != 0 && g_strcmp0(status, "added") != 0)
        return true;
    return !page->markup->can_fold &&
           weight_of(loop) < NOTABLE_CHANGE * cycles_in_all(loop, "base");
}

/* One loop may be hot in several benchmarks. */
static void render_worst(Page *page, const json_t *report, const GPtrArray *loops)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cpus = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < loops->len && g_hash_table_size(shown) < MAX_IN_FULL; i++) {
        const json_t *loop = loops->pdata[i];
        const char *cpu = page_format(page, "%s", json_get_text(loop, "cpu"));
        bool is_minor = i > 0 && weight_of(loop) < weight_of(loops->pdata[0]) / 4;

        if (is_minor || is_dull(page, loop) ||
            !json_object_get(newest_side(loop), "instructions") ||
            !g_hash_table_add(shown,
                              (char *)page_format(page, "%s %s", cpu, loop_name(page, loop))))
            continue;

        render_pipeline(page, loop);
        if (g_hash_table_add(cpus, (char *)cpu))
            render_resources(page, report, loop);
    }
}

static GPtrArray *choose_loops(const json_t *report)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    size_t index;
    json_t *loop;
    json_array_foreach(json_object_get(report, "loops"), index, loop)
        g_ptr_array_add(all, loop);
    g_ptr_array_sort(all, compare_loops);

    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0, unchanged = 0; i < all->len && chosen->len < MAX_LOOPS; i++)
        if (g_strcmp0(json_get_text(all->pdata[i], "status"), "same") != 0 ||
            unchanged++ < MAX_UNCHANGED)
            g_ptr_array_add(chosen, all->pdata[i]);
    return chosen;
}

void render_loops(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "for", COLUMN_CODE },
        { "loop", COLUMN_CODE },
        { "code", COLUMN_TEXT },
        { "iterations", COLUMN_NUMBER },
        { "cycles per iteration", COLUMN_NUMBER },
        { "cycles in all", COLUMN_NUMBER },
        { "IPC", COLUMN_NUMBER },
    };

    size_t count = json_array_size(json_object_get(report, "loops"));
    if (count == 0)
        return;

    g_autoptr(GPtrArray) loops = choose_loops(report);
    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < loops->len; i++)
        add_loop(page, &table, loops->pdata[i]);

    page_start_section(page, "Loops, as llvm-mca estimates them", false);
    page_table(page, &table);
    if (count > loops->len)
        page_paragraph(page, "The JSON report has %s.",
                       page_count(page, count - loops->len, "more loop"));

    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < loops->len; i++)
        render_sentence(page, loops->pdata[i], said);
    page_end_section(page);

    render_worst(page, report, loops);
}

void render_estimate_headline(Page *page, const json_t *report)
{
    g_autoptr(GPtrArray) rows = report_rows_of_note(report);
    const json_t *worst = NULL;
    for (guint i = 0; i < rows->len; i++)
        if ((!worst && row_is(rows->pdata[i], "improved")) ||
            (!row_is(worst, "regressed") && row_is(rows->pdata[i], "regressed")))
            worst = rows->pdata[i];

    if (worst)
        page_paragraph(page,
                       "%s %s takes an estimated %.2f cycles per iteration, where it took %.2f.",
                       row_is(worst, "regressed") ? page_toned(page, "Slower:", TONE_BAD)
                                                  : page_toned(page, "Faster:", TONE_GOOD),
                       page_code(page, json_get_text(worst, "benchmark")),
                       json_get_number(worst, "head"), json_get_number(worst, "base"));
    else if (rows->len > 0)
        page_paragraph(page, "%s %s could not be compared, and no other passed its threshold.",
                       page_toned(page, "Incomplete:", TONE_DOUBTFUL),
                       page_count(page, rows->len, "estimate"));
    else
        page_paragraph(page, "%s no estimate passed its threshold.",
                       page_toned(page, "Alike:", TONE_GOOD));
}
