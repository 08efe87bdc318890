#include "cli/journal.h"

#include "core/journal.h"
#include "core/moment.h"
#include "core/text.h"

#include <stdio.h>
#include <unistd.h>

static enum {
    LOG_AS_FITS,
    LOG_AS_TEXT,
    LOG_AS_JSON
} format;

static gboolean choose(const char *option, const char *name, void *unused G_GNUC_UNUSED,
                       GError **error)
{
    format = g_str_equal(name, "json") ? LOG_AS_JSON : LOG_AS_TEXT;
    return format == LOG_AS_JSON || g_str_equal(name, "text") ||
           fail(error, ERROR_INVALID, "%s takes text or json", option);
}

void journal_add_options(GOptionContext *context)
{
    const GOptionEntry entries[] = {
        { "log-format", 0, 0, G_OPTION_ARG_CALLBACK, choose,
          "text or json (default: text on a terminal, else json)", "FORMAT" },
        { 0 },
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static const void *find_field(const GLogField *fields, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, key))
            return fields[i].value;
    return NULL;
}

static char *as_text(const char *time, const char *message, json_t *fields)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s", time, message);

    const char *name;
    json_t *value;
    json_object_foreach(fields, name, value) {
        g_autofree char *text = json_print(value);
        g_string_append_printf(line, " %s=%s", name, text);
    }
    return text_one_line(line->str);
}

static char *as_json(const char *time, const char *level, const char *message, json_t *fields)
{
    g_autoptr(json_t) line =
        json_pack("{s:s, s:s, s:o}", "time", time, "level", level, "message", json_text(message));
    json_object_update(line, fields);
    return json_print(line);
}

static GLogWriterOutput write_line(GLogLevelFlags level, const GLogField *fields, size_t count,
                                   void *unused G_GNUC_UNUSED)
{
    if (!(level & (G_LOG_LEVEL_MESSAGE | G_LOG_LEVEL_WARNING)))
        return g_log_writer_default(level, fields, count, NULL);

    const char *message = find_field(fields, count, "MESSAGE");
    json_t *more = (json_t *)find_field(fields, count, JOURNAL_FIELDS);
    g_autofree char *time = moment_format(g_get_real_time());

    g_autofree char *line =
        format == LOG_AS_TEXT
            ? as_text(time, message, more)
            : as_json(time, level & G_LOG_LEVEL_WARNING ? "error" : "info", message, more);
    fprintf(stderr, "%s\n", line);
    return G_LOG_WRITER_HANDLED;
}

void journal_begin(void)
{
    if (format == LOG_AS_FITS)
        format = isatty(STDERR_FILENO) ? LOG_AS_TEXT : LOG_AS_JSON;
    g_log_set_writer_func(write_line, NULL, NULL);
}
