#include "core/log.h"

#include "core/text.h"

#include <stdbool.h>
#include <string.h>

#define LAST_LINES 25
#define ERROR_LINES 6
#define MAX_LINE 300

char *log_printable(const char *output, size_t length)
{
    /* A progress bar's returns end lines too, and a NUL must not end the text. */
    g_autoptr(GString) text = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        bool ends_line = output[i] == '\r' && (i + 1 == length || output[i + 1] != '\n');
        if (output[i])
            g_string_append_c(text, ends_line ? '\n' : output[i]);
    }

    return text_printable(text->str);
}

static void append_lines(GString *excerpt, GStrv lines, guint from, guint to)
{
    for (guint i = from; i < to; i++) {
        g_autofree char *line = text_shorten(lines[i], MAX_LINE);
        g_string_append_printf(excerpt, "%s\n", line);
    }
}

char *log_excerpt(const char *output, size_t length)
{
    g_autofree char *printable = log_printable(output, length);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(printable), "\n", -1);
    guint count = g_strv_length(lines), tail = count > LAST_LINES ? count - LAST_LINES : 0;
    GString *excerpt = g_string_new(NULL);

    /* A parallel build goes on printing after the error that stops it. */
    guint first_error = 0;
    while (first_error < tail && !strstr(lines[first_error], "error:") &&
           !strstr(lines[first_error], "error["))
        first_error++;

    guint end = MIN(first_error + ERROR_LINES, tail);
    append_lines(excerpt, lines, first_error, end);
    if (first_error < end && end < tail)
        g_string_append(excerpt, "…\n");

    append_lines(excerpt, lines, tail, count);
    return g_string_free(excerpt, FALSE);
}
