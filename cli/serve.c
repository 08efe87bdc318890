/* serve.c - tare serve: the server, with built-in workers that reach it over HTTP like any other.
 */
#include "cli/cli.h"

#include "cli/daemon.h"
#include "cli/journal.h"
#include "core/labels.h"
#include "core/url.h"
#include "server/server.h"
#include "worker/client/pause.h"
#include "worker/disk/files.h"
#include "worker/worker.h"

#include <stdio.h>
#include <unistd.h>

#define MAX_WORKERS 64
#define MIN_LEASE_SECONDS 2
#define MAX_LEASE_SECONDS 3600
#define DEFAULT_KEEP_DAYS 90
#define MAX_KEEP_DAYS 10000
#define MAX_RATE 1000000
#define MAX_WAIT_SECONDS (7 * 24 * 3600)
#define TICK (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    DataOptions data;
    WorkshopOptions workshop;
    char *listen, *url;
    GStrv label_lists;
    json_t *labels;
    int workers, label_seconds, outage_seconds, lease_seconds;
    int keep_days, rate;
    gboolean logs_requests;
} Options;

static void options_clear(Options *options)
{
    data_options_clear(&options->data);
    workshop_options_clear(&options->workshop);
    g_free(options->listen);
    g_free(options->url);
    g_strfreev(options->label_lists);
    json_decref(options->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "listen", 0, 0, G_OPTION_ARG_STRING, &options->listen,
          "Port 0 picks a free one (default: " DEFAULT_LISTEN ")", "HOST:PORT" },
        { "url", 0, 0, G_OPTION_ARG_STRING, &options->url,
          "Its public address, for links and webhooks (default: where it listens)", "URL" },
        { "workers", 0, 0, G_OPTION_ARG_INT, &options->workers,
          "How many built-in workers; 0 leaves the work to 'tare worker' (default: 1)", "N" },
        { "label", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->label_lists,
          "A label of the built-in workers; repeatable", "NAME" },
        { "label-wait", 0, 0, G_OPTION_ARG_INT, &options->label_seconds,
          "How long a job waits for a worker with its labels to appear (default: " G_STRINGIFY(
              DEFAULT_LABEL_SECONDS) ")",
          "SECONDS" },
        { "repository-wait", 0, 0, G_OPTION_ARG_INT, &options->outage_seconds,
          "How long a revision waits for a repository that is out of reach (default: " G_STRINGIFY(
              DEFAULT_OUTAGE_SECONDS) ")",
          "SECONDS" },
        { "lease", 0, 0, G_OPTION_ARG_INT, &options->lease_seconds,
          "How long a silent worker keeps its job (default: " G_STRINGIFY(
              DEFAULT_LEASE_SECONDS) ")",
          "SECONDS" },
        { "keep-days", 0, 0, G_OPTION_ARG_INT, &options->keep_days,
          "How long logs and profiles stay; 0 is for ever (default: " G_STRINGIFY(
              DEFAULT_KEEP_DAYS) ")",
          "N" },
        { "rate", 0, 0, G_OPTION_ARG_INT, &options->rate,
          "Requests a second for an address without a token; 0 is no limit (default: " G_STRINGIFY(
              DEFAULT_RATE) ")",
          "N" },
        { "log-requests", 0, 0, G_OPTION_ARG_NONE, &options->logs_requests,
          "Log reads and workers' requests too", NULL },
        { 0 },
    };
    g_autoptr(GOptionContext) context =
        cli_options(NULL, "Runs the service until SIGTERM or SIGINT.", entries);
    data_options_add(&options->data, context);
    journal_add_options(context);
    workshop_add_options(context, &options->workshop);

    if (!cli_parse(context, argc, argv, 0, error))
        return false;
    if (options->url && !url_is_site(options->url))
        return fail(error, ERROR_INVALID, "--url " URL_SITE_RULE);
    if (options->keep_days < 0 || options->keep_days > MAX_KEEP_DAYS)
        return fail(error, ERROR_INVALID, "--keep-days must be from 0 to %d", MAX_KEEP_DAYS);
    if (options->rate < 0 || options->rate > MAX_RATE)
        return fail(error, ERROR_INVALID, "--rate must be from 0 to %d", MAX_RATE);
    if (options->workers < 0 || options->workers > MAX_WORKERS)
        return fail(error, ERROR_INVALID, "--workers must be from 0 to %d", MAX_WORKERS);
    if (options->lease_seconds < MIN_LEASE_SECONDS || options->lease_seconds > MAX_LEASE_SECONDS)
        return fail(error, ERROR_INVALID, "--lease must be from %d to %d seconds",
                    MIN_LEASE_SECONDS, MAX_LEASE_SECONDS);
    if (options->label_seconds < 1 || options->label_seconds > MAX_WAIT_SECONDS)
        return fail(error, ERROR_INVALID, "--label-wait must be from 1 to %d seconds",
                    MAX_WAIT_SECONDS);
    if (options->outage_seconds < 0 || options->outage_seconds > MAX_WAIT_SECONDS)
        return fail(error, ERROR_INVALID, "--repository-wait must be from 0 to %d seconds",
                    MAX_WAIT_SECONDS);

    options->labels = labels_parse((const char *const *)options->label_lists, "--label", error);
    return options->labels;
}

/* The workshop guards only its cache, which may be elsewhere. */
static bool check_mounts(const Workshop *workshop, const char *folder, GError **error)
{
    g_autofree char *data = realpath(folder, NULL);

    for (char **mount = workshop->sandbox.mounts; data && *mount; mount++)
        if (files_is_within(data, *mount))
            return fail(error, ERROR_INVALID, "--mount %s would show the server's data to patches",
                        *mount);
    return true;
}

static Workshop *open_workshop(Options *options, GError **error)
{
    g_autofree char *folder = data_make_folder(&options->data, error);
    if (!folder)
        return NULL;

    if (!options->workshop.cache)
        options->workshop.cache = g_build_filename(folder, "cache", NULL);

    g_autoptr(Workshop) workshop = workshop_open(&options->workshop, error);
    return workshop && check_mounts(workshop, folder, error) ? g_steal_pointer(&workshop) : NULL;
}

static void print_option(const char *name, const char *value)
{
    g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
    if (quoted)
        printf(" --%s %s", name, quoted);
}

/* A service that others reach sends its output to logs, which more people read than run it. */
static void print_sign_in_link(const Server *server, const Options *options)
{
    g_autofree char *place = g_strconcat("http://", options->listen, NULL);
    bool is_shared = options->url || (options->listen && !url_is_loopback(place));
    if (is_shared && server_has_tokens(server) && !isatty(STDOUT_FILENO))
        return;

    g_autofree char *link = server_sign_in_link(server, NULL);
    if (link)
        printf("This link signs one browser in as an administrator, within an hour:\n  %s\n", link);
}

static void announce(const Server *server, const Options *options)
{
    const DataOptions *data = &options->data;

    printf("tare is listening on %s\n", server_address(server));
    print_sign_in_link(server, options);

    if (!server_has_tokens(server)) {
        printf("There is no token yet. This makes one:\n  tare token create --role admin");
        print_option("data", data->folder);
        bool may_hold_password = data->database && g_str_has_prefix(data->database, "postgres");
        print_option("database", may_hold_password ? "URL" : data->database);
        putchar('\n');
    }
    fflush(stdout);
}

/* What the built-in workers share. */
typedef struct {
    Workshop *workshop;
    Endpoint endpoint;
    atomic_bool *stop;
    const json_t *labels;
    atomic_int started;
} Crew;

/* Returns the error that ended it, if any. A server without its workers would take revisions and
 * never weigh them, so that stops the server too. */
static void *work(void *data)
{
    Crew *crew = data;
    g_autofree char *name = g_strdup_printf("%s:built-in-%d", g_get_host_name(), ++crew->started);

    GError *error = NULL;
    worker_run(crew->workshop,
               &(Shift){ crew->endpoint, name, crew->labels, crew->stop, crew->stop }, &error);
    *crew->stop = true;
    return error;
}

static void serve(Server *server, Crew *crew, int workers, GError **error)
{
    GThread *threads[MAX_WORKERS];
    for (int i = 0; i < workers; i++)
        threads[i] = g_thread_new("worker", work, crew);

    while (pause_unless(crew->stop, TICK))
        server_tick(server);

    /* They give their jobs back while the server still answers. */
    for (int i = 0; i < workers; i++) {
        g_autoptr(GError) cause = g_thread_join(threads[i]);
        if (cause && !*error)
            error_set(error, ERROR_FAILED, "a built-in worker failed: %s", cause->message);
    }
}

int serve_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { .workers = 1,
                                .label_seconds = DEFAULT_LABEL_SECONDS,
                                .outage_seconds = DEFAULT_OUTAGE_SECONDS,
                                .lease_seconds = DEFAULT_LEASE_SECONDS,
                                .keep_days = DEFAULT_KEEP_DAYS,
                                .rate = DEFAULT_RATE };
    if (!parse(&options, argc, argv, error))
        return EXIT_REFUSED;

    atomic_bool *stop = daemon_begin();
    g_autoptr(Workshop) workshop = NULL;
    if (options.workers > 0 && !(workshop = open_workshop(&options, error)))
        return EXIT_INCONCLUSIVE;

    g_autoptr(Server) server =
        server_start(&options.data, options.listen ? options.listen : DEFAULT_LISTEN, options.url,
                     options.lease_seconds, error);
    if (!server)
        return EXIT_INCONCLUSIVE;

    server_wait_for_labels(server, options.label_seconds);
    server_wait_for_repositories(server, options.outage_seconds);
    server_keep_for(server, options.keep_days);
    server_limit_rate(server, options.rate);
    if (options.logs_requests)
        server_log_requests(server);
    announce(server, &options);

    Crew crew = { workshop,
                  { server_address(server), server_worker_token(server), true },
                  stop,
                  options.labels,
                  0 };
    serve(server, &crew, options.workers, error);
    return EXIT_PASSED;
}
