#include "core/formats/google_table.h"

#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

#define FAILURE " ERROR OCCURRED: "
#define TIME_WIDTH 10  /* Of a row's first number. */
#define TITLE_WIDTH 13 /* Of "Time" above it. */

/* How wide the column of names is, if this line is the table's head; else 0. */
static gssize name_width(const Line *line)
{
    g_autofree char *titles = line_join(line, 0, 4);
    if (!g_str_equal(titles, "Benchmark Time CPU Iterations"))
        return 0;

    gssize width = strstr(line->text, "Time") + strlen("Time") - line->text - TITLE_WIDTH - 1;
    return width >= (gssize)strlen("Benchmark") ? width : G_MAXINT;
}

static bool is_time_at(const Line *line, size_t index)
{
    return word_is_number(line_word(line, index)) &&
           !isnan(word_nanoseconds(line_word(line, index + 1)));
}

static const char *word_start(const Line *line, size_t index)
{
    const char *at = line->text + strspn(line->text, " \t");
    for (size_t i = 0; i < index; i++) {
        at += strlen(line->words[i]);
        at += strspn(at, " \t");
    }
    return at;
}

/* Text left of the column is the program's own, which ended with no line break. */
static char *name_before(const Line *line, const char *end, gssize column_end, gssize width)
{
    const char *start = line->text + MAX(column_end - width, 0);
    return g_strstrip(g_strndup(start, MAX(end - start, 0)));
}

static json_t *timed_row(const Line *line, size_t index, gssize width)
{
    char **words = line->words + index;
    const char *time = word_start(line, index);
    gssize padding = MAX(TIME_WIDTH - (gssize)strlen(words[0]), 0);

    g_autofree char *name = name_before(line, time, time - line->text - padding - 1, width);
    return json_pack("{so ss ss ss sf}", "name", json_text(name), "real_time", words[0],
                     "time_unit", words[1], "cpu_time", words[2], "iterations",
                     word_number(words[4]).value);
}

static bool read_line(const Line *line, gssize width, json_t *rows, GError **error)
{
    const char *failure = strstr(line->text, FAILURE);
    if (failure) {
        g_autofree char *name = name_before(line, failure, failure - line->text, width);
        json_array_append_new(rows,
                              json_pack("{so sb}", "name", json_text(name), "error_occurred", 1));
        return true;
    }

    bool has_time = false;
    for (size_t i = 1; i < line->count; i++) {
        has_time |= is_time_at(line, i);
        if (is_time_at(line, i) && is_time_at(line, i + 2) &&
            word_is_digits(line_word(line, i + 4))) {
            json_array_append_new(rows, timed_row(line, i, width));
            return true;
        }
    }
    return !(has_time && line->is_open) ||
           fail_truncated(error, "the row on line %zu does not end", line->number);
}

bool google_table_read(const char *text, json_t *rows, GError **error)
{
    gssize width = 0;
    g_auto(Line) line = { .rest = text };

    while (line_next(&line)) {
        if (name_width(&line))
            width = name_width(&line);
        else if (width && !read_line(&line, width, rows, error))
            return false;
    }
    return true;
}
