/* report.c - tare report: print a revision's report, or its log. */
#include "cli/find_project.h"
#include "cli/outcome.h"
#include "core/text.h"

#include <stdio.h>

#define WAIT_PATIENCE 120
#define POLL_SECONDS 25
#define POLL_PAUSE (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    char *project, *review, *format_name;
    GStrv ids;
    gboolean wait, log;
    ReportFormat format;
} Options;

static void options_clear(Options *options)
{
    g_free(options->project);
    g_free(options->review);
    g_free(options->format_name);
    g_strfreev(options->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "review", 0, 0, G_OPTION_ARG_STRING, &options->review, "Take its latest revision",
          "KEY" },
        { "project", 0, 0, G_OPTION_ARG_STRING, &options->project,
          "The review's project (default: the token's)", "NAME" },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name,
          REPORT_FORMATS " (default: text)", "FORMAT" },
        { "log", 0, 0, G_OPTION_ARG_NONE, &options->log,
          "Print the log; with --wait, as it grows, and then the report", NULL },
        { "wait", 0, 0, G_OPTION_ARG_NONE, &options->wait,
          "Wait for the end, and exit with the verdict's status", NULL },
        { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->ids, NULL, NULL },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "(ID | --review KEY)", "Prints a report of the server at TARE_SERVER.", entries);

    if (!cli_parse(context, argc, argv, 0, error))
        return false;
    if ((options->ids ? g_strv_length(options->ids) : 0) + (options->review != NULL) != 1 ||
        (options->ids && !g_ascii_string_to_signed(options->ids[0], 10, 1, G_MAXINT64, NULL, NULL)))
        return fail(error, ERROR_INVALID, "give either a revision's id or --review");
    return cli_report_format(options->format_name, &options->format, error);
}

static json_t *find_revision(Api *api, Options *options, GError **error)
{
    if (options->ids) {
        g_autofree char *path = g_strconcat("/revisions/", options->ids[0], NULL);
        return outcome_call(api, &(Call){ "GET", .path = path }, error);
    }

    if (!options->project && !(options->project = find_project(api, NULL, error)))
        return NULL;
    return outcome_find_latest(api, options->project, options->review, error);
}

static void print_chunk(const json_t *chunk, GString *last_step)
{
    const char *step = json_get_text(chunk, "step"), *text = json_get_text(chunk, "text");
    if (!step || !text)
        return;

    g_autofree char *title = text_one_line(step);
    if (!g_str_equal(title, last_step->str))
        cli_show(stdout, "%s\n", g_string_assign(last_step, title)->str);

    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);
    g_autoptr(GString) barred = g_string_new(NULL);
    for (char **line = lines; *line && (**line || line[1]); line++)
        g_string_append_printf(barred, "  | %s\n", *line);
    cli_show(stdout, "%s", barred->str);
}

static bool print_log(Api *api, const json_t *revision, bool follows, GError **error)
{
    g_autoptr(GString) last_step = g_string_new(NULL);

    for (json_int_t after = 0;;) {
        g_autofree char *query = g_strdup_printf("/log?after=%lld", after);
        g_autofree char *path = revision_path(revision, query);
        g_autoptr(json_t) log =
            api_call(api, &(Call){ "GET", path, .wait = follows ? POLL_SECONDS : 0 }, error);
        if (!log)
            return false;
        if (json_get_flag(log, "expired"))
            return fail(error, ERROR_NOT_FOUND, "the log has expired");

        const json_t *chunks = json_object_get(log, "chunks");
        for (size_t i = 0; i < json_array_size(chunks); i++)
            print_chunk(json_array_get(chunks, i), last_step);
        fflush(stdout);

        if (json_get_flag(log, "ended") || (!follows && json_array_size(chunks) == 0))
            return true;
        if (json_array_size(chunks) == 0)
            g_usleep(POLL_PAUSE);
        after = json_get_integer(log, "after");
    }
}

int report_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    Endpoint endpoint;
    g_autoptr(Api) api = NULL;
    g_autoptr(json_t) found = NULL;
    if (!parse(&options, argc, argv, error) || !endpoint_for_reading(&endpoint, error) ||
        !(api = api_new(&endpoint, NULL, error)) || !(found = find_revision(api, &options, error)))
        return EXIT_REFUSED;

    api_set_patience(api, options.wait ? WAIT_PATIENCE : 0);
    if (options.log && (!print_log(api, found, options.wait, error) || !options.wait))
        return EXIT_PASSED;

    json_object_del(found, "progress"); /* The log may have outrun it. */
    g_autoptr(json_t) revision =
        options.wait ? outcome_await(api, found, false, error) : json_incref(found);
    if (!revision)
        return EXIT_INCONCLUSIVE;

    ExitStatus status = outcome_tell(api, revision, options.format, NULL, error);
    return options.wait ? status : EXIT_PASSED;
}
