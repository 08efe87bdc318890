#include "core/json_writer.h"

#include <math.h>
#include <string.h>

#define SHORT_DECIMALS 4
#define SHORT_SCALE 1e4
#define DIGITS_LIMIT 1e15

void json_write_text(GString *out, const char *text)
{
    const char *end = text;
    while (end && (guchar)*end >= ' ' && *end != '"' && *end != '\\')
        end++;

    if (end && !*end) {
        g_string_append_c(out, '"');
        g_string_append_len(out, text, end - text);
        g_string_append_c(out, '"');
        return;
    }

    g_autoptr(json_t) value = json_text(text);
    g_autofree char *escaped = json_print(value);
    g_string_append(out, escaped);
}

static void write_decimal(GString *out, gint64 scaled, int decimals)
{
    for (; decimals > 0 && scaled % 10 == 0; decimals--)
        scaled /= 10;

    char digits[32], *end = digits + sizeof digits, *at = end;
    for (gint64 rest = ABS(scaled); rest > 0 || decimals >= 0; rest /= 10) {
        *--at = (char)('0' + rest % 10);
        if (--decimals == 0)
            *--at = '.';
    }
    if (scaled < 0)
        *--at = '-';
    g_string_append_len(out, at, end - at);
}

void json_write_number(GString *out, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double scaled = rint(value * SHORT_SCALE);

    if (!isfinite(value))
        g_string_append(out, "null");
    else if (fabs(value) < 0x1p62 && value == rint(value))
        write_decimal(out, (gint64)value, 0);
    else if (fabs(scaled) < DIGITS_LIMIT && scaled / SHORT_SCALE == value)
        write_decimal(out, (gint64)scaled, SHORT_DECIMALS);
    else
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

GString *json_write_opening(const json_t *object, const char *name)
{
    g_autofree char *text = json_print(object);
    GString *out = g_string_new_len(text, (gssize)strlen(text) - 1);
    g_string_append_printf(out, "%s\"%s\":", json_object_size(object) ? "," : "", name);
    return out;
}
