/* terminal.c - markup for a terminal or a log, with or without colour. */
#include "core/render/page.h"

static const char *as_it_is(Page *page G_GNUC_UNUSED, const char *text)
{
    return text;
}

static const char *without_tone(Page *page G_GNUC_UNUSED, const char *text, Tone tone G_GNUC_UNUSED)
{
    return text;
}

static const char *in_colour(Page *page, const char *text, Tone tone)
{
    static const char *const colours[] = {
        [TONE_BAD] = "1;31",
        [TONE_GOOD] = "1;32",
        [TONE_DOUBTFUL] = "1;33",
        [TONE_STRONG] = "1",
    };
    return page_format(page, "\033[%sm%s\033[0m", colours[tone], text);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

/* Row 0 holds the titles. */
static Cell cell_at(const Table *table, guint row, guint column)
{
    if (row == 0)
        return (Cell){ table->columns[column].title, TONE_NONE };
    return g_array_index(table->cells, Cell, (row - 1) * table->width + column);
}

static void write_row(Page *page, const Table *table, guint row, const int *widths)
{
    GString *text = page->text;

    for (guint column = 0; column < table->width; column++) {
        Cell cell = cell_at(table, row, column);
        int padding = widths[column] - width_of(cell.text);
        int before = table->columns[column].kind == COLUMN_NUMBER ? padding : 0;
        g_string_append_printf(text, "  %*s%s%*s", before, "",
                               page_toned(page, cell.text, cell.tone), padding - before, "");
    }

    while (text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}

static void write_table(Page *page, const Table *table)
{
    guint rows = 1 + table->cells->len / table->width;
    g_autofree int *widths = g_new0(int, table->width);

    for (guint row = 0; row < rows; row++)
        for (guint column = 0; column < table->width; column++)
            widths[column] = MAX(widths[column], width_of(cell_at(table, row, column).text));

    for (guint row = 0; row < rows; row++)
        write_row(page, table, row, widths);
    g_string_append_c(page->text, '\n');
}

static void write_block(Page *page, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++)
        g_string_append_printf(page->text, "  |%s%s\n", **line ? " " : "", *line);
    g_string_append_c(page->text, '\n');
}

void start_bold_section(Page *page, const char *title, bool is_folded G_GNUC_UNUSED)
{
    page_paragraph(page, "%s", page_toned(page, title, TONE_STRONG));
}

void end_plain_section(Page *page G_GNUC_UNUSED, bool is_folded G_GNUC_UNUSED)
{
}

const Markup text_markup = {
    as_it_is,    as_it_is,           without_tone,      write_table,
    write_block, start_bold_section, end_plain_section, false,
};

const Markup coloured_markup = {
    as_it_is,    as_it_is,           in_colour,         write_table,
    write_block, start_bold_section, end_plain_section, false,
};
