#include "core/render/page.h"

#include "core/text.h"

#define MAX_CODE 120

Page *page_new(const Markup *markup)
{
    Page *page = g_new(Page, 1);
    *page = (Page){ markup, g_string_new(NULL), g_string_chunk_new(4096), false };
    return page;
}

char *page_finish(Page *page)
{
    /* Each part ends in a blank line, which the last does not need. */
    if (g_str_has_suffix(page->text->str, "\n\n"))
        g_string_truncate(page->text, page->text->len - 1);

    char *text = g_string_free(page->text, FALSE);
    g_string_chunk_free(page->strings);
    g_free(page);
    return text;
}

const char *page_count(Page *page, size_t count, const char *noun)
{
    return page_format(page, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *one_line(Page *page, const char *text, bool is_code)
{
    return page_keep(page, text_caption(text ? text : "", is_code ? MAX_CODE : G_MAXSIZE));
}

const char *page_plain(Page *page, const char *text)
{
    return page->markup->plain(page, one_line(page, text, false));
}

const char *page_code(Page *page, const char *text)
{
    return page->markup->code(page, one_line(page, text, true));
}

const char *page_toned(Page *page, const char *marked_up, Tone tone)
{
    return tone == TONE_NONE || !*marked_up ? marked_up
                                            : page->markup->toned(page, marked_up, tone);
}

void page_paragraph(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(page->text, format, arguments);
    va_end(arguments);
    g_string_append(page->text, "\n\n");
}

void page_block(Page *page, const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    if (*g_strchomp(printable))
        page->markup->block(page, printable);
}

void page_start_section(Page *page, const char *title, bool is_folded)
{
    page->is_in_fold = is_folded;
    page->markup->start_section(page, title, is_folded);
}

void page_end_section(Page *page)
{
    page->markup->end_section(page, page->is_in_fold);
}

Table table_start(const Column *columns, guint width)
{
    return (Table){ columns, width, g_array_new(FALSE, FALSE, sizeof(Cell)) };
}

void table_add(Page *page, Table *table, const char *text, Tone tone)
{
    ColumnKind kind = table->columns[table->cells->len % table->width].kind;
    Cell cell = { one_line(page, text, kind == COLUMN_CODE), tone };
    g_array_append_val(table->cells, cell);
}

void page_table(Page *page, Table *table)
{
    if (table->cells->len > 0)
        page->markup->table(page, table);
    g_clear_pointer(&table->cells, g_array_unref);
}
