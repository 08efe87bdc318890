/* csv.c - a report's rows, by RFC 4180. */
#include "core/render/sections.h"
#include "core/text.h"

static const char *const columns[] = {
    "benchmark", "metric",  "unit",      "better", "decides", "base",
    "head",      "percent", "threshold", "status", "reason",
};

#define FORMULA "[=+@＝＋－＠-]"
#define MONTH                                                                   \
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?|" \
    "september|oct(ober)?|nov(ember)?|dec(ember)?"
#define NUMBER_OR_DATE "(?=.*[0-9])([0-9 .,:/%+()eE$€£¥-]|[ap]m|" MONTH ")*$"

/* Quotes do not stop a spreadsheet from taking a cell for a formula, a number or a date. Where
 * semicolons are the custom, it starts a cell after each one, too. */
static char *add_apostrophes(const char *line)
{
    static GRegex *places;
    if (g_once_init_enter(&places))
        g_once_init_leave(&places,
                          g_regex_new("^(?=\\s*+(" FORMULA "|(true|false)\\s*$|" NUMBER_OR_DATE
                                      "))|(?<=;)(?=[\\s\"]*+" FORMULA ")",
                                      G_REGEX_CASELESS, 0, NULL));

    char *marked = g_regex_replace_literal(places, line, -1, 0, "'", 0, NULL);
    return marked ? marked : g_strconcat("'", line, NULL);
}

static void append_text(GString *csv, const char *text)
{
    g_autofree char *line = text_one_line(text);
    g_autofree char *marked = add_apostrophes(line);

    g_string_append_c(csv, '"');
    for (const char *at = marked; *at; at++) {
        if (*at == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *at);
    }
    g_string_append_c(csv, '"');
}

static void append_cell(GString *csv, const json_t *value)
{
    if (json_is_string(value)) {
        append_text(csv, json_string_value(value));
    } else if (json_is_number(value) || json_is_boolean(value)) {
        g_autofree char *literal = json_print(value);
        g_string_append(csv, literal);
    }
}

static void append_row(GString *csv, const json_t *row, const json_t *report)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        append_cell(csv, json_object_get(row, columns[i]));
        g_string_append_c(csv, ',');
    }
    append_cell(csv, json_object_get(report, "verdict"));
    g_string_append(csv, "\r\n");
}

char *render_csv(const json_t *report)
{
    GString *csv = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        g_string_append_printf(csv, "%s,", columns[i]);
    g_string_append(csv, "verdict\r\n");

    const json_t *rows = json_object_get(report, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        append_row(csv, json_array_get(rows, i), report);

    /* An empty table would pass for one in which nothing moved. */
    if (json_array_size(rows) == 0) {
        g_autoptr(json_t) cause = json_pack("{s:O*}", "reason", json_object_get(report, "reason"));
        append_row(csv, cause, report);
    }
    return g_string_free(csv, FALSE);
}
