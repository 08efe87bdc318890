/* list.c - tare list: a server's projects, or a project's reviews or revisions. */
#include "cli/cli.h"

#include "cli/find_project.h"
#include "cli/listing.h"

#define DEFAULT_LIMIT 30

typedef struct {
    const char *name;
    const char *const *columns;
} Kind;

static const Kind projects = { "projects", COLUMNS("name", "public", "repository") };
static const Kind reviews = { "reviews", COLUMNS("key", "state", "revisions", "latest_revision",
                                                 "verdict", "title") };
static const Kind revisions = { "revisions", COLUMNS("id", "review", "number", "state", "verdict",
                                                     "created_at", "title") };

/* The server knows which of these a list takes, and says so. */
static const char *const filter_names[] = { "review", "state", "verdict", "commit", "since" };

typedef struct {
    char *project, *format;
    char *filters[G_N_ELEMENTS(filter_names)];
    GStrv words;
    int limit;
} Options;

static void options_clear(Options *options)
{
    g_free(options->project);
    g_free(options->format);
    for (size_t i = 0; i < G_N_ELEMENTS(filter_names); i++)
        g_free(options->filters[i]);
    g_strfreev(options->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    char **filters = options->filters;
    const GOptionEntry entries[] = {
        { "project", 0, 0, G_OPTION_ARG_STRING, &options->project,
          "The project (default: the token's)", "NAME" },
        { filter_names[0], 0, 0, G_OPTION_ARG_STRING, &filters[0], "Only this review's", "KEY" },
        { filter_names[1], 0, 0, G_OPTION_ARG_STRING, &filters[1], "Only those in this state",
          "STATE" },
        { filter_names[2], 0, 0, G_OPTION_ARG_STRING, &filters[2], "Only those with this verdict",
          "VERDICT" },
        { filter_names[3], 0, 0, G_OPTION_ARG_STRING, &filters[3], "Only those with this head",
          "SHA" },
        { filter_names[4], 0, 0, G_OPTION_ARG_STRING, &filters[4], "Only those from then on",
          "DATE" },
        { "limit", 0, 0, G_OPTION_ARG_INT, &options->limit,
          "At most so many; 0 is all (default: " G_STRINGIFY(DEFAULT_LIMIT) ")", "N" },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format, "text or json (default: text)",
          "FORMAT" },
        { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->words, NULL, NULL },
        { 0 },
    };
    g_autoptr(GOptionContext) context =
        cli_options("[projects | reviews | revisions]",
                    "Lists what the server at TARE_SERVER has, the newest first: by default its\n"
                    "projects or, with --project or a filter, revisions.",
                    entries);

    return cli_parse(context, argc, argv, 0, error) &&
           (options->limit >= 0 || fail(error, ERROR_INVALID, "--limit cannot be negative"));
}

static const Kind *choose_kind(const Options *options, GError **error)
{
    if (!options->words) {
        bool is_narrowed = options->project;
        for (size_t i = 0; i < G_N_ELEMENTS(filter_names); i++)
            is_narrowed = is_narrowed || options->filters[i];
        return is_narrowed ? &revisions : &projects;
    }

    const Kind *kinds[] = { &projects, &reviews, &revisions };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !options->words[1]; i++)
        if (g_str_equal(options->words[0], kinds[i]->name))
            return kinds[i];
    return fail_null(error, ERROR_INVALID, "choose one of projects, reviews and revisions");
}

static json_t *fetch(Api *api, const Kind *kind, Options *options, GError **error)
{
    if (kind != &projects && !options->project &&
        !(options->project = find_project(api, NULL, error)))
        return NULL;

    g_autofree char *last = g_strconcat("/", kind->name, NULL);
    g_autoptr(GString) path =
        kind == &projects ? g_string_new(last) : project_path(options->project, last);
    for (size_t i = 0; i < G_N_ELEMENTS(filter_names); i++)
        api_add_parameter(path, filter_names[i], options->filters[i]);

    return api_list(api, path->str, kind->name, options->limit ? (size_t)options->limit : G_MAXSIZE,
                    error);
}

int list_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { .limit = DEFAULT_LIMIT };
    const Kind *kind;
    bool is_json;
    Endpoint endpoint;
    if (!parse(&options, argc, argv, error) || !(kind = choose_kind(&options, error)) ||
        !listing_format(options.format, &is_json, error) || !endpoint_for_reading(&endpoint, error))
        return EXIT_REFUSED;

    g_autoptr(Api) api = api_new(&endpoint, NULL, error);
    g_autoptr(json_t) rows = api ? fetch(api, kind, &options, error) : NULL;
    if (rows)
        listing_print(rows, kind->columns, is_json);
    return EXIT_PASSED;
}
