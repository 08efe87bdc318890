/* remarkup.c - markup for comments on Phabricator and Phorge.
 *
 * Remarkup has no escape that works everywhere. So an invisible character parts whatever would be
 * read as markup, and a look-alike stands for what would end a span or a cell.
 */
#include "core/render/page.h"

#include <string.h>

static GString *with_look_alikes(const char *text)
{
    GString *safe = g_string_new(text);
    g_string_replace(safe, "`", "\u02CB", 0);
    g_string_replace(safe, "|", "\u2223", 0);
    return safe;
}

/* D12, rP1a2b and bare hashes name objects, which are then told of the mention. */
static bool needs_parting(const char *at)
{
    return strchr("@#{[]<:", *at) || (strchr("*/_~!%", *at) && at[1] == *at) ||
           (g_ascii_isalpha(*at) && g_ascii_isdigit(at[1])) ||
           (*at == 'r' && g_ascii_isupper(at[1]));
}

static const char *part(Page *page, const char *text)
{
    g_autoptr(GString) safe = with_look_alikes(text);
    GString *parted = g_string_new(NULL);

    for (const char *at = safe->str; *at; at++) {
        g_string_append_c(parted, *at);
        if (needs_parting(at) && at[1] != ' ')
            g_string_append(parted, WORD_JOINER);
    }
    return page_keep(page, g_string_free(parted, FALSE));
}

static const char *code_span(Page *page, const char *text)
{
    g_autoptr(GString) safe = with_look_alikes(text);
    return *text ? page_format(page, "`%s`", safe->str) : "";
}

static const char *bold(Page *page, const char *text, Tone tone G_GNUC_UNUSED)
{
    return page_format(page, "**%s**", text);
}

static void write_table(Page *page, const Table *table)
{
    write_pipe_table(page, table, "|---", code_span);
}

static void write_block(Page *page, const char *text)
{
    g_autoptr(GString) safe = g_string_new(text);
    g_string_replace(safe, "```", "\u02CB\u02CB\u02CB", 0);
    page_paragraph(page, "```\nlang=text\n%s\n```", safe->str);
}

const Markup remarkup_markup = {
    part, code_span, bold, write_table, write_block, start_bold_section, end_plain_section, false,
};
