#include "core/text.h"

#include <stdbool.h>
#include <string.h>

/* Overrides and isolates can show a line's characters in another order. */
static bool reorders_text(gunichar character)
{
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* XML and YAML refuse the two non-characters, and YAML ends a line at the two separators. */
static gunichar plain_form(gunichar character)
{
    if (character == 0x2028 || character == 0x2029)
        return ' ';
    return character == 0xFFFE || character == 0xFFFF ? 0xFFFD : character;
}

char *text_printable(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    GString *printable = g_string_sized_new(strlen(text));

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at)) {
            g_string_append_c(printable, *at);
            continue;
        }

        if (strncmp(at, "\033[", 2) == 0) {
            at += 2 + strspn(at + 2, "0123456789;:?");
            if (!*at)
                break;
            continue;
        }

        /* terminfo ends a colour with this choice of character set. */
        if (strncmp(at, "\033(B", 3) == 0) {
            at += 2;
            continue;
        }

        gunichar character = g_utf8_get_char(at);
        bool is_layout = character == '\n' || character == '\t';
        if (is_layout || !(g_unichar_iscntrl(character) || reorders_text(character)))
            g_string_append_unichar(printable, plain_form(character));
    }
    return g_string_free(printable, FALSE);
}

char *text_one_line(const char *bytes)
{
    return g_strdelimit(text_printable(bytes), "\n\t", ' ');
}

char *text_shorten(const char *text, size_t limit)
{
    if ((size_t)g_utf8_strlen(text, -1) <= limit)
        return g_strdup(text);

    g_autofree char *start = g_utf8_substring(text, 0, limit - 1);
    return g_strconcat(start, "…", NULL);
}

char *text_caption(const char *bytes, size_t limit)
{
    g_autofree char *line = bytes ? text_one_line(bytes) : NULL;
    return line ? text_shorten(line, limit) : NULL;
}

char *text_for_xml(const char *bytes)
{
    g_autofree char *printable = text_printable(bytes ? bytes : "");
    return g_markup_escape_text(printable, -1);
}

/* Actions obeys "::" after any indentation, and "##[" anywhere; others put a word before the [.
 * Any character beyond ASCII may be a space. */
static char *break_commands(const char *text, const char *first_colon, const char *second_hash)
{
    g_autoptr(GRegex) colons =
        g_regex_new("^([ \\t\\x80-\\xFF]*+):(?=:)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) hashes = g_regex_new("#(?<=##)(?=\\w*+\\[)", G_REGEX_RAW, 0, NULL);

    g_autofree char *indented = g_strconcat("\\g<1>", first_colon, NULL);
    g_autofree char *rest = strstr(text, "::")
                                ? g_regex_replace(colons, text, -1, 0, indented, 0, NULL)
                                : g_strdup(text);
    return g_regex_replace_literal(hashes, rest, -1, 0, second_hash, 0, NULL);
}

char *text_for_ci(const char *text)
{
    return break_commands(text, ": ", "# ");
}

/* No line of JSON starts with a colon. */
char *text_json_for_ci(const char *json)
{
    return break_commands(json, ":", "\\u0023");
}

char *text_xml_for_ci(const char *xml)
{
    return break_commands(xml, "&#58;", "&#35;");
}
