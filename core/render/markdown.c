/* markdown.c - markup for comments on reviews: CommonMark, with GitHub's tables. */
#include "core/render/page.h"

#include <string.h>

static bool starts_reference(const char *at)
{
    return (*at == '@' && at[1] > ' ') || (strchr("#!", *at) && g_ascii_isalnum(at[1])) ||
           g_str_has_prefix(at, "://");
}

static const char *escape(Page *page, const char *text)
{
    GString *escaped = g_string_new(NULL);

    for (const char *at = text; *at; at++) {
        bool is_within_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*_[]<>|~&$", *at) && !is_within_word)
            g_string_append_c(escaped, '\\');

        g_string_append_c(escaped, *at);
        if (starts_reference(at))
            g_string_append(escaped, WORD_JOINER);
    }
    return page_keep(page, g_string_free(escaped, FALSE));
}

/* More backticks than the text has in a row, so that nothing in it can close the span. */
static const char *fence_for(Page *page, const char *text, size_t shortest)
{
    size_t length = shortest;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    return page_keep(page, g_strnfill(length, '`'));
}

static const char *code_span(Page *page, const char *text)
{
    const char *fence = fence_for(page, text, 1), *space = fence[1] ? " " : "";
    return *text ? page_format(page, "%s%s%s%s%s", fence, space, text, space, fence) : "";
}

static const char *bold(Page *page, const char *text, Tone tone G_GNUC_UNUSED)
{
    return page_format(page, "**%s**", text);
}

/* Renderers disagree on an escaped bar within a span in a table, so a look-alike stands for it. */
static const char *code_cell(Page *page, const char *text)
{
    GString *safe = g_string_new(text);
    g_string_replace(safe, "|", "\u2223", 0);
    return code_span(page, page_keep(page, g_string_free(safe, FALSE)));
}

void write_pipe_table(Page *page, const Table *table, const char *number_rule,
                      const char *(*code)(Page *page, const char *text))
{
    GString *text = page->text;

    for (guint i = 0; i < table->width; i++)
        g_string_append_printf(text, "| %s ", page->markup->plain(page, table->columns[i].title));
    g_string_append(text, "|\n");
    for (guint i = 0; i < table->width; i++)
        g_string_append(text, table->columns[i].kind == COLUMN_NUMBER ? number_rule : "|---");
    g_string_append(text, "|\n");

    for (guint row = 0; row < table->cells->len; row += table->width) {
        for (guint i = 0; i < table->width; i++) {
            const Cell *cell = &g_array_index(table->cells, Cell, row + i);
            bool is_code = table->columns[i].kind == COLUMN_CODE;
            const char *content =
                is_code ? code(page, cell->text) : page->markup->plain(page, cell->text);
            g_string_append_printf(text, "| %s ", page_toned(page, content, cell->tone));
        }
        g_string_append(text, "|\n");
    }
    g_string_append_c(text, '\n');
}

static void write_table(Page *page, const Table *table)
{
    write_pipe_table(page, table, "|--:", code_cell);
}

/* GitLab runs a line such as /close, and does not see every kind of fence around it. */
static const char *indent_slashes(Page *page, const char *text)
{
    GString *safe = g_string_prepend(g_string_new(text), *text == '/' ? " " : "");
    g_string_replace(safe, "\n/", "\n /", 0);
    return page_keep(page, g_string_free(safe, FALSE));
}

static void write_block(Page *page, const char *text)
{
    const char *fence = fence_for(page, text, 3);
    page_paragraph(page, "%stext\n%s\n%s", fence, indent_slashes(page, text), fence);
}

static void start_section(Page *page, const char *title, bool is_folded)
{
    page_paragraph(page, is_folded ? "<details><summary>%s</summary>" : "#### %s", title);
}

static void end_section(Page *page, bool is_folded)
{
    if (is_folded)
        page_paragraph(page, "</details>");
}

const Markup markdown_markup = {
    escape, code_span, bold, write_table, write_block, start_section, end_section, true,
};

const Markup unfolded_markdown_markup = {
    escape, code_span, bold, write_table, write_block, start_bold_section, end_plain_section, false,
};
