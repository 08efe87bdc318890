/* reports.c - targets for reports. The server takes any object with a verdict and rows from a
 * worker, and each text in it may be a patch's. */
#include "tests/fuzz/targets.h"

#include "core/parts/merge.h"
#include "core/render/comment.h"
#include "core/render/report.h"

#include <string.h>

#define COMMENT_LIMIT 3000
#define LINK "https://tare.invalid/revisions/1"
#define OUR_LINK "\\[Full report\\]\\(https://tare\\.invalid/revisions/1\\)"

static bool is_report(const json_t *report)
{
    const char *verdict = json_get_text(report, "verdict");
    return verdict && has_match("\\A(regressed|inconclusive|improved|unchanged)\\z", verdict) &&
           json_is_array(json_object_get(report, "rows"));
}

static void expect_inert_markdown(const char *text)
{
    expect_printable(text);

    const char *prose = without("(?s)^(`{3,})text$.*?^\\1$", text);
    prose = without("\\\\.|(`++).+?(?<!`)\\1(?!`)", prose);
    prose = without("</?details>|</?summary>|" OUR_LINK, prose);
    expect_of(prose, !has_match("[<`]|@[A-Za-z0-9]|\\]\\(|://|^/", prose));
}

static void expect_inert_remarkup(const char *text)
{
    expect_printable(text);

    const char *prose = without("(?s)^```\\nlang=text$.*?^```$|`[^`\\n]+`|" OUR_LINK, text);
    expect_of(prose, !has_match("`|@[A-Za-z0-9]|\\]\\(|://|\\{[A-Za-z]", prose));
}

static void expect_inert_csv(const char *text, size_t rows)
{
    const char *bare = without("\"([^\"\\r\\n]|\"\")*+\"", text);
    g_auto(GStrv) lines = g_strsplit(bare, "\r\n", -1);

    expect_of(text, g_strv_length(lines) == MAX(rows, 1) + 2);
    for (GStrv line = lines; line[1]; line++)
        expect_of(*line, has_match("\\A([\\w .+-]*,){11}[\\w ]*\\z", *line));
    expect_of(text, !has_match("\\G(?:\"(?![=+@-])(?:[^\"]|\"\")*+\"|[^\"])*+\"", text));
}

void expect_xml(const char *text)
{
    g_autoptr(GMarkupParseContext) reader =
        g_markup_parse_context_new(&(GMarkupParser){ 0 }, 0, NULL, NULL);

    expect_printable(text);
    expect_of(text, g_markup_parse_context_parse(reader, text, -1, NULL) &&
                        g_markup_parse_context_end_parse(reader, NULL));
    expect_of(text, !strstr(text, "<b>"));
}

static void try_comment(const json_t *report, const Markup *markup, void (*check)(const char *))
{
    g_autoptr(json_t) revision = json_pack("{ss ss}", "state", "done", "verdict", "regressed");
    g_autoptr(json_t) earlier = json_deep_copy(report);
    json_array_remove(json_object_get(earlier, "rows"), 0);

    Summary summary = { revision, LINK, .report = report, .earlier_revision = revision,
                        .earlier_report = earlier };
    const char *comment = kept(comment_render(&summary, markup, COMMENT_LIMIT));
    expect(strlen(comment) <= COMMENT_LIMIT && strstr(comment, LINK));
    check(comment);
    expect_printable(kept(comment_render_status(&summary)));

    g_autoptr(json_t) notes = comment_list_notes(report, markup);
    for (size_t i = 0; i < json_array_size(notes); i++)
        check(json_get_text(json_array_get(notes, i), "text"));
}

void try_report(Given given)
{
    g_autoptr(json_t) report = json_parse(given.text, given.size, NULL);
    if (!is_report(report))
        return;

    expect_printable(kept(report_render(report, FORMAT_TEXT)));
    kept(report_render(report, FORMAT_COLOURED_TEXT));
    expect_inert_markdown(kept(report_render(report, FORMAT_MARKDOWN)));
    expect_xml(kept(report_render(report, FORMAT_JUNIT)));
    expect_inert_csv(kept(report_render(report, FORMAT_CSV)),
                     json_array_size(json_object_get(report, "rows")));

    const char *page = kept(report_render_html(report, json_null()));
    expect(strchr(strstr(page, "{\"report\":"), '<') ==
           page + strlen(page) - strlen("</script>\n"));

    try_comment(report, &markdown_markup, expect_inert_markdown);
    try_comment(report, &remarkup_markup, expect_inert_remarkup);
}

static bool has_regression(const json_t *report)
{
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (json_get_flag(row, "decides") &&
            g_strcmp0(json_get_text(row, "status"), "regressed") == 0)
            return true;
    return false;
}

/* No part's regression or failure is lost in the whole. */
void try_merge(Given given)
{
    g_autoptr(json_t) pieces = json_parse(given.text, given.size, NULL);
    bool has_regressed = false, has_failed = false;

    size_t index;
    json_t *piece;
    json_array_foreach(pieces, index, piece) {
        const json_t *report = json_object_get(piece, "report");
        if (!is_report(report))
            return;
        has_regressed |= has_regression(report);
        has_failed |= json_array_size(json_object_get(report, "failures")) > 0;
    }

    g_autoptr(json_t) whole = report_merge(pieces);
    const char *verdict = json_get_text(whole, "verdict");

    expect(is_report(whole) && g_str_equal(verdict, "regressed") == has_regressed);
    expect_of(verdict, !has_failed || has_match("regressed|inconclusive", verdict));
}
