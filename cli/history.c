/* history.c - tare history: a branch's changes, its benchmarks, or the values of one of them. */
#include "cli/cli.h"

#include "cli/link.h"
#include "cli/listing.h"
#include "core/moment.h"
#include "core/units.h"

#include <stdio.h>

#define DEFAULT_LIMIT 30

typedef struct {
    Link link;
    char *benchmark, *metric, *branch, *environment, *search, *format;
    int limit;
    bool is_json;
} Options;

static void options_clear(Options *options)
{
    link_clear(&options->link);
    g_free(options->benchmark);
    g_free(options->metric);
    g_free(options->branch);
    g_free(options->environment);
    g_free(options->search);
    g_free(options->format);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        PROJECT_OPTION(options->link),
        { "benchmark", 0, 0, G_OPTION_ARG_STRING, &options->benchmark, "Show this one's values",
          "NAME" },
        { "metric", 0, 0, G_OPTION_ARG_STRING, &options->metric,
          "Of this metric (default: instructions, else wall_time)", "NAME" },
        { "search", 0, 0, G_OPTION_ARG_STRING, &options->search,
          "List the benchmarks whose names hold these words; '' lists all", "WORDS" },
        { "branch", 0, 0, G_OPTION_ARG_STRING, &options->branch,
          "Whose history (default: the default branch)", "NAME" },
        { "environment", 0, 0, G_OPTION_ARG_STRING, &options->environment,
          "Where it was measured; * is all (default: the one last used)", "NAME" },
        { "limit", 0, 0, G_OPTION_ARG_INT, &options->limit,
          "At most so many; 0 is all (default: " G_STRINGIFY(DEFAULT_LIMIT) ")", "N" },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format, "text or json (default: text)",
          "FORMAT" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "[--benchmark NAME | --search WORDS]",
        "Shows a branch's history on the server at TARE_SERVER: by default, the commits at\n"
        "which something changed.",
        entries);

    return cli_parse(context, argc, argv, 0, error) &&
           listing_format(options->format, &options->is_json, error) &&
           (options->limit >= 0 || fail(error, ERROR_INVALID, "--limit cannot be negative"));
}

static char *describe_change(const json_t *change, const char *unit)
{
    g_autofree char *amount = units_format_move(change, unit);
    return g_strdup_printf("%s %s%s", amount, json_get_text(change, "status"),
                           g_strcmp0(json_get_text(change, "kind"), "drift") == 0 ? " slowly" : "");
}

static void dress_point(json_t *point, const json_t *history)
{
    const char *unit = json_get_text(history, "unit");

    size_t i;
    json_t *change;
    json_array_foreach(json_object_get(history, "changes"), i, change)
        if (json_equal(json_object_get(change, "commit"), json_object_get(point, "commit")) &&
            json_equal(json_object_get(change, "environment"),
                       json_object_get(point, "environment")))
            json_set_text(point, "change", describe_change(change, unit));

    g_autofree char *time = moment_format(moment_of_seconds(json_get_integer(point, "time")));
    json_set_text(point, "date", g_strndup(time, strlen("2000-01-01")));
    json_set_text(point, "commit", g_strndup(json_get_text(point, "commit"), 12));
    json_set_text(point, "value", units_format(json_get_number(point, "value"), unit));
}

static bool show_values(const Options *options, GString *path, GError **error)
{
    g_autofree char *limit = options->limit ? g_strdup_printf("%d", options->limit) : NULL;
    api_add_parameter(path, "benchmark", options->benchmark);
    api_add_parameter(path, "limit", limit);

    g_autoptr(json_t) history = api_call(
        options->link.api, &(Call){ "GET", path->str, .patience = CLIENT_PATIENCE }, error);
    if (!history)
        return false;

    const json_t *points = json_object_get(history, "points");
    for (size_t i = 0; !options->is_json && i < json_array_size(points); i++)
        dress_point(json_array_get(points, i), history);
    listing_print(options->is_json ? history : points,
                  COLUMNS("commit", "date", "value", "change", "environment"), options->is_json);
    return true;
}

static void dress_series(json_t *row)
{
    if (json_is_number(json_object_get(row, "latest")))
        json_set_text(row, "latest",
                      units_format(json_get_number(row, "latest"), json_get_text(row, "unit")));
}

static void dress_change(json_t *change)
{
    g_autoptr(json_t) commit = json_incref(json_object_get(change, "commit"));
    json_t *worst = json_array_get(json_object_get(change, "rows"), 0);

    json_object_update_missing(change, worst);
    json_object_set(change, "title", json_object_get(commit, "title"));
    json_set_text(change, "change", describe_change(change, json_get_text(worst, "unit")));
    json_set_text(change, "commit", g_strndup(json_get_text(commit, "commit"), 12));
}

static bool show_list(const Options *options, const GString *path, const char *name,
                      void (*dress)(json_t *row), const char *const *columns, GError **error)
{
    g_autoptr(json_t) rows = api_list(options->link.api, path->str, name,
                                      options->limit ? (size_t)options->limit : G_MAXSIZE, error);
    for (size_t i = 0; !options->is_json && i < json_array_size(rows); i++)
        dress(json_array_get(rows, i));

    if (rows)
        listing_print(rows, columns, options->is_json);
    return rows;
}

int history_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { .limit = DEFAULT_LIMIT };
    if (!parse(&options, argc, argv, error) || !link_open(&options.link, false, error))
        return EXIT_REFUSED;

    bool lists_series = options.search || options.metric || options.environment;
    g_autoptr(GString) path = link_path(&options.link, options.benchmark ? "/history"
                                                       : lists_series    ? "/series"
                                                                         : "/changes");
    api_add_parameter(path, "branch", options.branch);
    api_add_parameter(path, "metric", options.metric);
    api_add_parameter(path, "environment", options.environment);
    api_add_parameter(path, "q", options.search);

    if (options.benchmark)
        show_values(&options, path, error);
    else if (lists_series)
        show_list(&options, path, "series", dress_series,
                  COLUMNS("benchmark", "metric", "latest", "better", "environment"), error);
    else
        show_list(&options, path, "changes", dress_change,
                  COLUMNS("commit", "change", "benchmark", "metric", "count", "suspects", "review",
                          "revision", "title"),
                  error);
    return EXIT_PASSED;
}
