/* callgrind.c - the totals of a profile from Callgrind or Cachegrind.
 *
 * A profile has one or more parts. Callgrind ends each with "totals:", and has a rougher
 * "summary:" above the costs; Cachegrind ends with "summary:".
 */
#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

typedef struct {
    char *command;
    char **events;
    size_t event_count;
    size_t positions; /* How many words come before a line's costs. */
    double *sums;     /* Of each event's costs so far. */
    bool has_costs;
    bool follows_call; /* The next costs are those of a callee, and are counted there. */
    bool is_open;
} Part;

static void part_clear(Part *part)
{
    g_free(part->command);
    g_strfreev(part->events);
    g_free(part->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

static void start_part(Part *part, const Line *line)
{
    g_strfreev(part->events);
    g_free(part->sums);
    part->events = g_strdupv(line->words + 1);
    part->event_count = line->count - 1;
    part->sums = g_new0(double, line->count);
    part->has_costs = false;
}

/* Zeros at the end of a line are left out, and Cachegrind may write one as a dot. */
static double cost_at(const Line *line, size_t index)
{
    const char *word = line_word(line, index);
    return !*word || g_str_equal(word, ".") ? 0 : word_number(word).value;
}

static void read_costs(Part *part, const Line *line)
{
    for (size_t i = 0; i < part->event_count && part->positions + i < line->count; i++)
        part->sums[i] += part->follows_call ? 0 : cost_at(line, part->positions + i);
    part->follows_call = false;
    part->has_costs = true;
}

static bool close_part(Part *part, const Line *line, Notebook *notebook, GError **error)
{
    if (!part->events)
        return fail(error, ERROR_INVALID, "line %zu has totals, but no events", line->number);

    for (size_t i = 0; i < part->event_count; i++) {
        double total = cost_at(line, 1 + i);
        if (isnan(total))
            return fail(error, ERROR_INVALID, "the totals on line %zu are malformed", line->number);
        if (line->is_open && total < part->sums[i])
            return fail_truncated(error, "the totals on line %zu do not end", line->number);

        bool is_instructions = g_str_equal(part->events[i], "Ir");
        notebook_sum(notebook,
                     (Entry){ .benchmark = part->command,
                              .metric = is_instructions ? METRIC_INSTRUCTIONS : part->events[i],
                              .unit = "count",
                              .number.value = total });
    }
    g_clear_pointer(&part->events, g_strfreev);
    part->event_count = 0;
    part->is_open = false;
    return true;
}

static bool read_line(Part *part, const Line *line, Notebook *notebook, GError **error)
{
    static const char *const openers[] = { "version:", "desc:", "cmd:", "part:", "events:", NULL };

    const char *key = line->words[0];
    part->is_open |= g_strv_contains(openers, key);

    if (g_str_equal(key, "totals:") || (g_str_equal(key, "summary:") && part->has_costs))
        return !part->is_open || close_part(part, line, notebook, error);

    if (g_str_equal(key, "cmd:") && line->count > 1) {
        g_free(part->command);
        part->command = g_strstrip(g_strdup(strchr(line->text, ':') + 1));
    } else if (g_str_equal(key, "events:")) {
        start_part(part, line);
    } else if (g_str_equal(key, "positions:")) {
        part->positions = line->count - 1;
    } else if (g_str_has_prefix(key, "calls=")) {
        part->follows_call = true;
    } else if (g_ascii_isdigit(*key) || strchr("+-*", *key)) {
        read_costs(part, line);
    }
    return true;
}

bool parse_callgrind(Input input, Notebook *notebook, GError **error)
{
    g_auto(Part) part = { .command = g_strdup("callgrind"), .positions = 1 };
    g_auto(Line) line = { .rest = input.text };

    while (line_next(&line))
        if (!read_line(&part, &line, notebook, error))
            return false;
    return !part.is_open || fail_truncated(error, "the profile does not end with its totals");
}
