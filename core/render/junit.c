/* junit.c - a report as JUnit XML: a case for each row.
 *
 * The suite has a failure if and only if the verdict is `regressed`, and an error whenever it is
 * `inconclusive`.
 */
#include "core/render/sections.h"
#include "core/text.h"
#include "core/verdict/verdict.h"

typedef enum {
    CASE_PASSED,
    CASE_FAILURE,
    CASE_ERROR,
    CASE_SKIPPED,
    CASE_KINDS,
} CaseKind;

typedef struct {
    Page *page;
    const json_t *report;
    size_t counts[CASE_KINDS];
} Suite;

static const char *escape(Page *page, const char *text)
{
    return page_keep(page, text_for_xml(text));
}

static void add_case(Suite *suite, const char *group, const char *name, CaseKind kind,
                     const char *message, const char *details)
{
    static const char *const elements[] = { "system-out", "failure", "error", "skipped" };
    Page *page = suite->page;

    g_string_append_printf(page->text, "    <testcase classname=\"%s\" name=\"%s\">\n      <%s",
                           escape(page, group), escape(page, name), elements[kind]);
    if (kind != CASE_PASSED)
        g_string_append_printf(page->text, " message=\"%s\"", escape(page, message));
    g_string_append_printf(page->text, ">%s</%s>\n    </testcase>\n",
                           escape(page, details ? details : message), elements[kind]);
    suite->counts[kind]++;
}

static bool has_verdict(const json_t *report, const char *verdict)
{
    return g_strcmp0(json_get_text(report, "verdict"), verdict) == 0;
}

static CaseKind kind_of(const json_t *report, const json_t *row)
{
    bool decides = json_get_flag(row, "decides");

    if (row_is(row, "regressed"))
        return decides && has_verdict(report, "regressed") ? CASE_FAILURE : CASE_PASSED;
    if (row_is(row, "unchanged") || row_is(row, "improved") || row_is(row, "added"))
        return CASE_PASSED;

    bool has_passed = verdict_passes(json_get_text(report, "verdict"));
    return decides && !has_passed ? CASE_ERROR : CASE_SKIPPED;
}

static const char *describe(Page *page, const json_t *row)
{
    const char *unit = json_get_text(row, "unit"), *reason = json_get_text(row, "reason");
    const char *change = row_change(page, row);

    return page_format(
        page, "%s%s: %s → %s%s%s", json_get_text(row, "status"),
        json_get_flag(row, "decides") ? "" : " (advisory)", render_number(page, row, "base", unit),
        render_number(page, row, "head", unit),
        *change ? page_format(page, ", %s, threshold %s", change, row_threshold(page, row)) : "",
        reason ? page_format(page, "; %s", reason) : "");
}

/* The lines that cost more, for the few rows that failed. */
static const char *explain(Page *page, const json_t *report, const json_t *row)
{
    GString *text = g_string_new(describe(page, row));

    size_t index;
    json_t *cause;
    json_array_foreach(json_object_get(report, "blame"), index, cause)
        if (json_get_text(cause, "file") &&
            json_equal(json_object_get(cause, "benchmark"), json_object_get(row, "benchmark")))
            g_string_append_printf(text, "\n%s:%lld: %+.0f instructions",
                                   json_get_text(cause, "file"), json_get_integer(cause, "line"),
                                   json_get_number(cause, "delta"));
    return page_keep(page, g_string_free(text, FALSE));
}

/* What no row shows, such as a build that failed, must fail the suite too. */
static void add_verdict(Suite *suite)
{
    const json_t *report = suite->report;
    bool is_unsure = has_verdict(report, "inconclusive");
    if (!is_unsure && !(has_verdict(report, "regressed") && !suite->counts[CASE_FAILURE]))
        return;

    Page *summary = page_new(&text_markup);
    render_headline(summary, report);
    render_failures(summary, report);
    add_case(suite, "tare", "verdict", is_unsure ? CASE_ERROR : CASE_FAILURE,
             is_unsure ? json_get_text(report, "reason") : "regressed",
             page_keep(suite->page, page_finish(summary)));
}

char *render_junit(const json_t *report)
{
    Suite suite = { page_new(&text_markup), .report = report };

    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row) {
        CaseKind kind = kind_of(report, row);
        add_case(&suite, json_get_text(row, "benchmark"), json_get_text(row, "metric"), kind,
                 describe(suite.page, row),
                 kind == CASE_FAILURE ? explain(suite.page, report, row) : NULL);
    }
    add_verdict(&suite);

    const size_t *counts = suite.counts;
    g_autofree char *cases = page_finish(suite.page);
    g_autofree char *totals = g_strdup_printf(
        "name=\"tare\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
        counts[CASE_PASSED] + counts[CASE_FAILURE] + counts[CASE_ERROR] + counts[CASE_SKIPPED],
        counts[CASE_FAILURE], counts[CASE_ERROR]);

    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                           "  <testsuite %s skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
                           totals, totals, counts[CASE_SKIPPED], cases);
}
