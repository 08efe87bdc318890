#include "core/render/comment.h"

#include "core/protocol.h"
#include "core/render/sections.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

#define MAX_STATUS_LENGTH 140
#define MAX_ERROR_LENGTH 2000
#define MAX_COMPARED_ROWS 8
#define ROOM_FOR_THE_END 1024

static bool is_in_state(const Summary *summary, const char *state)
{
    return g_strcmp0(json_get_text(summary->revision, "state"), state) == 0;
}

static const char *strong(Page *page, const char *text)
{
    return page_toned(page, text, TONE_STRONG);
}

static void render_acceptance(Page *page, const Summary *summary)
{
    const json_t *accepted = json_object_get(summary->revision, "accepted");
    if (json_is_object(accepted))
        page_paragraph(page, "%s by %s: %s", strong(page, "Accepted"),
                       page_code(page, json_get_text(accepted, "by")),
                       page_plain(page, json_get_text(accepted, "reason")));
}

/* For a revision that has no report. */
static void render_state(Page *page, const Summary *summary)
{
    const char *error = json_get_text(summary->revision, "error");
    const char *cause =
        page_plain(page, page_keep(page, text_shorten(error ? error : "", MAX_ERROR_LENGTH)));

    if (json_get_flag(summary->revision, "awaits_approval"))
        page_paragraph(page, "%s someone with write access can comment %s.",
                       strong(page, "Waiting for approval:"), page_code(page, "/tare run"));
    else if (is_in_state(summary, "canceled"))
        page_paragraph(page, "%s %s.", strong(page, "Canceled:"), cause);
    else if (is_in_state(summary, "refused"))
        page_paragraph(page, "%s %s.", strong(page, "Not weighed:"), cause);
    else
        page_paragraph(page, "%s there is no verdict on this revision yet.",
                       strong(page, "Weighing:"));
}

static void render_afterthoughts(Page *page, const Summary *summary)
{
    if (summary->landed_with)
        page_paragraph(
            page, "%s",
            strong(page, page_format(page, "Landed with %s benchmarks.", summary->landed_with)));
    if (summary->notice)
        page_paragraph(page, "%s %s.", strong(page, "Command not done:"),
                       page_plain(page, summary->notice));
}

static void count_unchanged(Page *page, const json_t *report)
{
    size_t index, count = 0;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        count += row_is(row, "unchanged");

    if (count > 0)
        page_paragraph(page, "%s did not move.", page_count(page, count, "row"));
}

static bool row_differs(const json_t *before, const json_t *now)
{
    return !before || !now || !row_is(now, json_get_text(before, "status")) ||
           fabs(json_get_number(now, "percent") - json_get_number(before, "percent")) >
               json_get_number(now, "threshold");
}

static const char *describe_row(Page *page, const json_t *row)
{
    const char *change = row ? row_change(page, row) : "-";
    return *change ? change : json_get_text(row, "status");
}

/* Each revision has its own base, so the changes are compared, and not the values. */
static void compare_rows(Page *page, Table *table, const Summary *summary, const json_t *report)
{
    g_autoptr(GPtrArray) rows = report_rows_of_note(report);

    for (guint i = 0; i < MIN(rows->len, 8 * MAX_COMPARED_ROWS); i++) {
        const char *name = json_get_text(rows->pdata[i], "benchmark");
        const char *metric = json_get_text(rows->pdata[i], "metric");
        const json_t *before = report_find_row(summary->earlier_report, name, metric);
        const json_t *now = report_find_row(summary->report, name, metric);

        bool is_listed = report != summary->report && now && !row_is(now, "unchanged");
        if (is_listed || !json_get_flag(rows->pdata[i], "decides") || !row_differs(before, now) ||
            table->cells->len == MAX_COMPARED_ROWS * table->width)
            continue;

        table_add(page, table, name, TONE_NONE);
        table_add(page, table, metric, TONE_NONE);
        table_add(page, table, describe_row(page, before), TONE_NONE);
        table_add(page, table, describe_row(page, now), TONE_NONE);
    }
}

static void render_since(Page *page, const Summary *summary)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE },
        { "metric", COLUMN_TEXT },
        { "then", COLUMN_NUMBER },
        { "now", COLUMN_NUMBER },
    };

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    compare_rows(page, &table, summary, summary->report);
    compare_rows(page, &table, summary, summary->earlier_report);

    page_paragraph(page, "Since revision %lld, which was %s%s",
                   json_get_integer(summary->earlier_revision, "number"),
                   page_plain(page, json_get_text(summary->earlier_report, "verdict")),
                   table.cells->len ? ":" : ", no deciding row has changed.");
    page_table(page, &table);
}

/* A page that is kept within a size, part by part. */
typedef struct {
    Page *page;
    size_t room, kept;
    bool is_shortened;
} Draft;

/* Keeps what was written since the last call, if it fits. */
static bool keep_if_fits(Draft *draft)
{
    GString *text = draft->page->text;
    bool fits = text->len <= draft->room;

    draft->is_shortened |= !fits;
    draft->kept = fits ? text->len : draft->kept;
    g_string_truncate(text, draft->kept);
    return fits;
}

static const Section main_sections[] = {
    render_blame, render_moved_rows, render_failures, render_notes, render_unexecuted, NULL,
};

static bool is_shown_above(Section section)
{
    const Section *shown = main_sections;
    while (*shown && *shown != section)
        shown++;
    return *shown || section == render_headline;
}

static void render_folded(Draft *draft, const json_t *report)
{
    Page *page = draft->page;
    page->markup->start_section(page, "The rest of the report", true);
    size_t start = draft->kept;
    if (!keep_if_fits(draft))
        return;

    size_t empty = draft->kept;
    for (const Section *section = report_sections; *section; section++) {
        if (!is_shown_above(*section))
            (*section)(page, report);
        keep_if_fits(draft);
    }

    if (draft->kept == empty)
        g_string_truncate(page->text, start);
    else
        page->markup->end_section(page, true);
}

static void render_details(Draft *draft, const Summary *summary)
{
    for (const Section *section = main_sections; *section; section++) {
        (*section)(draft->page, summary->report);
        keep_if_fits(draft);
    }
    if (summary->earlier_report)
        render_since(draft->page, summary);
    keep_if_fits(draft);

    count_unchanged(draft->page, summary->report);
    keep_if_fits(draft);
    if (draft->page->markup->can_fold)
        render_folded(draft, summary->report);
}

static void render_verdict(Page *page, const Summary *summary)
{
    render_acceptance(page, summary);
    if (summary->report)
        render_headline(page, summary->report);
    else
        render_state(page, summary);
}

static void render_end(Page *page, const Summary *summary, bool is_shortened)
{
    const char *commit = summary->commit ? page_format(page, "%.10s", summary->commit) : NULL;

    page_paragraph(page, "%sRevision %lld%s · [%s](%s)",
                   is_shortened ? "This comment is shortened to fit. " : "",
                   json_get_integer(summary->revision, "number"),
                   commit ? page_format(page, ", commit %s", page_code(page, commit)) : "",
                   summary->report ? "Full report" : "Details", summary->link);
}

char *comment_render(const Summary *summary, const Markup *markup, size_t limit)
{
    Draft draft = { page_new(markup), .room = limit - ROOM_FOR_THE_END };

    render_verdict(draft.page, summary);
    if (!keep_if_fits(&draft))
        page_paragraph(draft.page, "The verdict is %s.",
                       json_get_text(summary->revision, "verdict"));
    render_afterthoughts(draft.page, summary);
    keep_if_fits(&draft);

    if (summary->report && !summary->is_brief)
        render_details(&draft, summary);
    render_end(draft.page, summary, draft.is_shortened);
    return page_finish(draft.page);
}

char *comment_render_status(const Summary *summary)
{
    Page *page = page_new(&text_markup);
    const char *outage = progress_outage(json_get_text(summary->revision, "progress"));

    if (outage)
        page_paragraph(page, "Waiting to retry: %s", page_plain(page, outage));
    else if (is_in_state(summary, "running"))
        page_paragraph(page, "Running");
    else if (is_in_state(summary, "queued") && !json_get_flag(summary->revision, "awaits_approval"))
        page_paragraph(page, "Waiting for a worker");
    else
        render_verdict(page, summary);

    g_autofree char *text = page_finish(page);
    text[strcspn(text, "\n")] = '\0';
    g_autofree char *line = text_shorten(text, MAX_STATUS_LENGTH);

    /* GitHub refuses characters of four bytes. */
    g_autoptr(GRegex) wide = g_regex_new("[^\\x{0}-\\x{FFFF}]", 0, 0, NULL);
    return g_regex_replace_literal(wide, line, -1, 0, "\uFFFD", 0, NULL);
}
