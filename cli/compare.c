/* compare.c - `tare compare`: a report on a change in the user's repository, with no server. */
#include "cli/cli.h"

#include "core/labels.h"
#include "core/patch/patch.h"
#include "worker/local.h"
#include "worker/workshop/toolchains.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    char *repository, *base, *head, *patch, *format, *html;
    GStrv groups, variants, labels;
    gboolean fresh;
    WorkshopOptions workshop;
} Options;

static void options_clear(Options *options)
{
    g_free(options->repository);
    g_free(options->base);
    g_free(options->head);
    g_free(options->patch);
    g_free(options->format);
    g_free(options->html);
    g_strfreev(options->groups);
    g_strfreev(options->variants);
    g_strfreev(options->labels);
    workshop_options_clear(&options->workshop);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Before the long work. The file is not made yet, or it would be part of the work tree. */
static bool check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_INVALID, "cannot write %s: it is a folder", path);
    return access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0) ||
           fail(error, ERROR_INVALID, "cannot write %s: %s", path, g_strerror(errno));
}

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "repo", 0, 0, G_OPTION_ARG_FILENAME, &options->repository,
          "The repository (default: the one that you are in)", "DIR" },
        { "base", 0, 0, G_OPTION_ARG_STRING, &options->base,
          "The branch or commit that it is a change to (default: the default branch)", "REV" },
        { "head", 0, 0, G_OPTION_ARG_STRING, &options->head, "Weigh this commit", "REV" },
        { "patch", 0, 0, G_OPTION_ARG_FILENAME, &options->patch, "Weigh this patch; - is stdin",
          "FILE" },
        { "group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->groups,
          "Run this group of benchmarks too; repeatable", "NAME" },
        { "variant", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->variants,
          "Weigh only this variant; repeatable", "NAME" },
        { "label", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->labels,
          "A label that this machine has, for variants that ask for it; repeatable", "NAME" },
        { "fresh", 0, 0, G_OPTION_ARG_NONE, &options->fresh,
          "Reuse no result, build or compiled object", NULL },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format, REPORT_FORMATS " (default: text)",
          "FORMAT" },
        { "html", 0, 0, G_OPTION_ARG_FILENAME, &options->html,
          "Also write the report as a web page that needs no server", "FILE" },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = cli_options(
        NULL,
        "Builds a change and its base by their tare.yml, and reports what the benchmarks show.\n"
        "The change is your work tree, uncommitted edits included, unless you name another.\n"
        "Exit status: 0 unchanged or improved, 1 regressed, 2 refused, 3 inconclusive.",
        entries);
    workshop_add_options(context, &options->workshop);

    if (!cli_parse(context, argc, argv, 0, error))
        return false;
    if (options->html && !check_writable(options->html, error))
        return false;
    return !(options->head && options->patch) ||
           fail(error, ERROR_INVALID, "give --head or --patch, not both");
}

static atomic_bool is_interrupted;

static void interrupt(int number G_GNUC_UNUSED)
{
    is_interrupted = true;
}

/* The first signal ends the job tidily; a second one ends us. */
static void catch_interrupts(void)
{
    struct sigaction action = { .sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool keep_lines(void *log, const char *step, const char *lines)
{
    json_array_append_new(log,
                          json_pack("{so so}", "step", json_text(step), "text", json_text(lines)));
    return true;
}

/* The log, if there is one, is whole once this returns. */
static json_t *weigh_with_log(Workshop *workshop, LocalWeighing request, json_t *log,
                              GError **error)
{
    g_autoptr(Transcript) transcript =
        log ? transcript_new(keep_lines, log, (const char *[]){ NULL }) : NULL;
    request.transcript = transcript;
    return weigh_locally(workshop, &request, error);
}

static ExitStatus publish(const Options *options, json_t *report, json_t *log, ReportFormat format,
                          GError **error)
{
    ExitStatus status = cli_print_report(report, format);
    if (!options->html)
        return status;

    g_autofree char *page = report_render_html(report, log);
    return cli_write_output(options->html, "we", page, error) ? status : EXIT_INCONCLUSIVE;
}

int compare_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    ReportFormat format;
    if (!parse(&options, argc, argv, error) || !cli_report_format(options.format, &format, error))
        return EXIT_REFUSED;

    g_autoptr(json_t) groups = labels_parse((const char *const *)options.groups, "--group", error);
    g_autoptr(json_t) labels =
        groups ? labels_parse((const char *const *)options.labels, "--label", error) : NULL;
    if (!labels)
        return EXIT_REFUSED;

    g_autoptr(GBytes) patch = NULL;
    if (options.patch && !(patch = cli_read_input(options.patch, PATCH_MAX_SIZE, error)))
        return EXIT_REFUSED;

    toolchains_mount(&options.workshop, options.repository ? options.repository : ".");
    g_autoptr(Workshop) workshop = workshop_open(&options.workshop, error);
    if (!workshop)
        return EXIT_INCONCLUSIVE;

    LocalWeighing request = {
        .repository = options.repository ? options.repository : ".",
        .revision = { .base = options.base, .head = options.head, .patch = patch },
        .choice = { groups, labels, (const char *const *)options.variants },
        .fresh = options.fresh,
        .canceled = &is_interrupted,
        .progress = cli_progress,
    };
    catch_interrupts();
    g_autoptr(json_t) log = options.html ? json_array() : NULL;
    g_autoptr(json_t) report = weigh_with_log(workshop, request, log, error);
    cli_progress(NULL);
    return report ? publish(&options, report, log, format, error) : EXIT_INCONCLUSIVE;
}
