#include "core/units.h"

#include <math.h>

/* printf rounds a tie to even, and the dashboard's JavaScript away from zero. */
static double past_tie(double value)
{
    return value * (1 + 1e-12);
}

static char *format_count(double value)
{
    if (fabs(value) < 0.1 && value != 0)
        return g_strdup_printf("%.3g", past_tie(value));
    if (fabs(value) < 1000 && value != round(value))
        return g_strdup_printf("%.2f", past_tie(value));

    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f", round(value));
    for (gssize at = (gssize)text->len - 3; at > (value < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

static char *format_scaled(double value, double step, const char *const *units)
{
    for (; fabs(value) >= 999.5 && units[1]; units++)
        value /= step;
    if (fabs(value) < 0.1 && value != 0)
        return g_strdup_printf("%.3g %s", past_tie(value), *units);

    int decimals = value == round(value) || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return g_strdup_printf("%.*f %s", decimals, past_tie(value), *units);
}

char *units_format(double value, const char *unit)
{
    if (g_strcmp0(unit, "ns") == 0)
        return format_scaled(value, 1000, (const char *[]){ "ns", "µs", "ms", "s", NULL });
    if (g_strcmp0(unit, "bytes") == 0)
        return format_scaled(value, 1024, (const char *[]){ "B", "KiB", "MiB", "GiB", NULL });
    return format_count(value);
}

char *units_format_change(double change, const char *unit)
{
    g_autofree char *amount = units_format(change, unit);
    return g_strconcat(change > 0 ? "+" : "", amount, NULL);
}

char *units_format_percent(double percent)
{
    return percent == 0 ? g_strdup("0%") : g_strdup_printf("%+.2f%%", past_tie(percent));
}

char *units_format_threshold(double percent)
{
    return g_strdup_printf(percent < 100 ? "%.3g%%" : "%.0f%%", past_tie(percent));
}

char *units_format_move(const json_t *move, const char *unit)
{
    if (json_is_number(json_object_get(move, "percent")))
        return units_format_percent(json_get_number(move, "percent"));
    return units_format_change(json_get_number(move, "after") - json_get_number(move, "before"),
                               unit);
}
