#include "core/formats/words.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

/* One block holds the list of words, and after it their text. */
static void split_words(Line *line)
{
    size_t size = strlen(line->text) + 1, most = size / 2 + 1;
    line->words = g_malloc(most * sizeof *line->words + size);
    line->count = 0;

    char *rest = memcpy(line->words + most, line->text, size);
    while ((line->words[line->count] = strtok_r(NULL, BLANKS, &rest)))
        line->count++;
}

bool line_next(Line *line)
{
    while (*line->rest) {
        const char *end = strchrnul(line->rest, '\n');

        line_clear(line);
        line->text = g_strchomp(g_strndup(line->rest, end - line->rest));
        line->raw = line->rest;
        line->number++;
        line->is_open = !*end;
        line->rest = *end ? end + 1 : end;

        split_words(line);
        if (line->count > 0)
            return true;
    }
    return false;
}

void line_clear(Line *line)
{
    g_clear_pointer(&line->text, g_free);
    g_clear_pointer(&line->words, g_free);
}

const char *line_word(const Line *line, size_t index)
{
    return index < line->count ? line->words[index] : "";
}

char *line_join(const Line *line, size_t start, size_t end)
{
    GString *text = g_string_new(NULL);
    for (size_t i = start; i < end; i++)
        g_string_append_printf(text, "%s%s", i > start ? " " : "", line_word(line, i));
    return g_string_free(text, FALSE);
}

/* Most numbers are a few digits. Those and their scale are exact, so one division rounds as strtod
 * does, at a tenth of the cost. */
static bool read_short_number(const char *word, Number *number)
{
    double digits = 0, scale = 1;
    const char *at = word;

    for (; g_ascii_isdigit(*at); at++)
        digits = digits * 10 + (*at - '0');
    for (at += *at == '.'; g_ascii_isdigit(*at); at++) {
        digits = digits * 10 + (*at - '0');
        scale *= 10;
    }

    *number = (Number){ digits / scale, 1 / scale };
    return g_ascii_isdigit(*word) && !*at && at - word <= DBL_DIG;
}

Number word_number(const char *word)
{
    Number number;
    if (read_short_number(word, &number))
        return number;
    if (word[strspn(word, DIGITS "+-.eE")])
        return (Number){ NAN, 0 };

    char *end;
    double value = g_ascii_strtod(word, &end);
    if (end == word || *end)
        return (Number){ NAN, 0 };

    const char *point = strchr(word, '.'), *exponent = strpbrk(word, "eE");
    double decimals = point ? (double)strspn(point + 1, DIGITS) : 0;
    double step = pow(10, (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) - decimals);
    return (Number){ value, isfinite(step) ? step : 0 };
}

Number word_grouped_number(const char *word)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (; *word; word++) {
        if (*word != ',')
            g_string_append_c(plain, *word);
        else if (strspn(word + 1, DIGITS) != 3)
            return (Number){ NAN, 0 };
    }
    return word_number(plain->str);
}

bool word_is_number(const char *word)
{
    return !isnan(word_number(word).value);
}

bool word_is_digits(const char *word)
{
    return *word && !word[strspn(word, DIGITS)];
}

bool word_cut_suffix(char *word, const char *suffix)
{
    bool has_suffix = g_str_has_suffix(word, suffix);
    if (has_suffix)
        word[strlen(word) - strlen(suffix)] = '\0';
    return has_suffix;
}

double word_nanoseconds(const char *unit)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {
        { "ps", 1e-3 },     { "ns", 1 },   { "us", 1e3 },   { "\u00B5s", 1e3 },
        { "\u03BCs", 1e3 }, { "ms", 1e6 }, { "msec", 1e6 }, { "s", 1e9 },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(unit, units[i].name))
            return units[i].nanoseconds;
    return NAN;
}

Number number_times(Number number, double factor)
{
    return (Number){ number.value * factor, number.step * factor };
}

static int compare_words(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    return strcmp(left, right);
}

GTree *word_tree_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_words, NULL, g_free, free_value);
}
