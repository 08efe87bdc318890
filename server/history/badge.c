/* badge.c - a label and a message as a small SVG. */
#include "server/history/news.h"

#include "core/text.h"

#define MAX_CHARACTERS 48
#define CHARACTER_WIDTH 7
#define PADDING 6

static const char *colour_of(const char *status)
{
    if (g_strcmp0(status, "regressed") == 0)
        return "#b42318";
    return g_strcmp0(status, "improved") == 0 ? "#1a7f37" : "#175cd3";
}

/* Returns where it ends. */
static long draw_field(GString *out, long start, const char *text, const char *colour)
{
    g_autofree char *shown = text_shorten(text, MAX_CHARACTERS);
    g_autofree char *escaped = text_for_xml(shown);
    long width = g_utf8_strlen(shown, -1) * CHARACTER_WIDTH;

    g_string_append_printf(out,
                           "<rect x=\"%ld\" width=\"%ld\" height=\"20\" fill=\"%s\"/>"
                           "<text x=\"%ld\" y=\"14\" textLength=\"%ld\" fill=\"#fff\">%s</text>",
                           start, width + 2L * PADDING, colour, start + PADDING, width, escaped);
    return start + width + 2L * PADDING;
}

char *news_draw_badge(const char *label, const char *message, const char *status)
{
    g_autoptr(GString) fields = g_string_new(NULL);
    long width =
        draw_field(fields, draw_field(fields, 0, label, "#444"), message, colour_of(status));

    g_autofree char *whole = g_strconcat(label, ": ", message, NULL);
    g_autofree char *title = text_for_xml(whole);
    return g_strdup_printf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"20\""
                           " role=\"img\" font-family=\"monospace\" font-size=\"11.5\">"
                           "<title>%s</title>%s</svg>\n",
                           width, title, fields->str);
}
