/* import.c - tare import: send another tool's result file to a server. */
#include "cli/cli.h"

#include "cli/checkout.h"
#include "cli/ci.h"
#include "cli/restore.h"
#include "cli/upload.h"
#include "core/formats/formats.h"
#include "core/hash.h"
#include "core/protocol.h"
#include "core/strings.h"
#include "core/text.h"

#include <stdio.h>

typedef struct {
    Link link;
    char *commit, *from, *environment, *branch, *review, *base, *format_name;
    gboolean replaces;
    bool skips_history;
    ReportFormat format;
} Options;

static void options_clear(Options *options)
{
    link_clear(&options->link);
    g_free(options->commit);
    g_free(options->from);
    g_free(options->environment);
    g_free(options->branch);
    g_free(options->review);
    g_free(options->base);
    g_free(options->format_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        PROJECT_OPTION(options->link),
        { "commit", 0, 0, G_OPTION_ARG_STRING, &options->commit,
          "What was measured (default: the CI job's commit, else HEAD)", "REV" },
        { "from", 0, 0, G_OPTION_ARG_STRING, &options->from,
          "google-benchmark, hyperfine, bencher, go, lnt, pytest-benchmark, cargo, llvm, "
          "perf-stat, "
          "callgrind, or tare for an export",
          "FORMAT" },
        { "environment", 0, 0, G_OPTION_ARG_STRING, &options->environment,
          "Names the machine; results compare only within one (default: imported)", "NAME" },
        { "branch", 0, 0, G_OPTION_ARG_STRING, &options->branch,
          "Whose history it joins (default: the checkout's, else the default branch)", "NAME" },
        { "review", 0, 0, G_OPTION_ARG_STRING, &options->review,
          "Make it a revision of this review, and print its report", "KEY" },
        { "base", 0, 0, G_OPTION_ARG_STRING, &options->base,
          "The review's target, or the hash of the commit to compare it with", "REV" },
        { "replace", 0, 0, G_OPTION_ARG_NONE, &options->replaces,
          "Replace the commit's samples of these benchmarks, rather than add to them", NULL },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name,
          REPORT_FORMATS " (default: text)", "FORMAT" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "--from FORMAT FILE",
        "Sends a result file (- is stdin) to the server at TARE_SERVER, with the token in\n"
        "TARE_TOKEN. For a review it exits with 0 unchanged or improved, 1 regressed,\n"
        "2 refused, 3 inconclusive or could not run.",
        entries);

    if (!cli_parse(context, argc, argv, 1, error))
        return false;
    if (!options->from)
        return fail(error, ERROR_INVALID, "--from is missing");
    return format_find(options->from, error) &&
           cli_report_format(options->format_name, &options->format, error);
}

/* A target's tip has other changes too, which would be blamed on the review or hide its own. */
static bool find_base(Options *options, const CiJob *job, GError **error)
{
    const char *target = options->base ? options->base : job->is_review ? job->base : NULL;
    if (!options->review || !target || hash_is_start(options->base))
        return true;

    char *base = checkout_find_review_base(target, options->commit);
    if (!base && g_strcmp0(target, job->base) == 0 && g_strcmp0(options->commit, job->head) == 0)
        base = g_strdup(hash_is_whole(target) ? target : job->merge_base);
    if (!base)
        return fail(error, ERROR_INVALID,
                    "no checkout here shows where the review left '%s'; fetch the history of both, "
                    "or give that commit's hash as --base",
                    target);

    string_replace(&options->base, base);
    return true;
}

/* What a review's job measures is no part of a branch's history. */
static bool fill_in_from_ci(Options *options, GError **error)
{
    g_auto(CiJob) job = ci_detect();
    bool is_its_head = !options->commit;

    if (is_its_head)
        options->commit = g_strdup(job.head ? job.head : "HEAD");
    options->skips_history = job.is_review && !options->branch;
    if (is_its_head && options->skips_history && !options->review)
        options->review = g_strdup(job.review);

    if (!find_base(options, &job, error))
        return false;

    return !options->review == !options->base ||
           fail(error, ERROR_INVALID, "--review and --base go together");
}

/* A CI job's checkout is often on no branch, and a topic would pass for the default one. */
static void name_pushed_branch(json_t *facts)
{
    g_auto(CiJob) job = ci_detect();
    if (job.branch && g_str_has_prefix(job.head, json_get_text(facts, "commit")))
        json_object_set_new(facts, "branch", json_text(job.branch));
}

static GString *build_path(const Options *options, GError **error)
{
    g_autoptr(json_t) facts = checkout_describe(options->commit, "--commit", error);
    g_autofree char *base = NULL;
    if (!facts || (options->base && !(base = checkout_resolve(options->base, "--base", error))))
        return NULL;

    if (options->branch)
        json_object_set_new(facts, "branch", json_text(options->branch));
    else if (!json_get_text(facts, "branch"))
        name_pushed_branch(facts);
    json_object_set_new(facts, "environment", json_text(options->environment));

    GString *path = upload_path(&options->link, options->from, facts);
    api_add_parameter(path, "review", options->review);
    api_add_parameter(path, "base", base);
    api_add_parameter(path, "replace", options->replaces ? "true" : NULL);
    api_add_parameter(path, "history", options->skips_history ? "false" : NULL);
    return path;
}

static void print_summary(const json_t *summary, ReportFormat format)
{
    size_t i;
    json_t *name;
    json_array_foreach(json_object_get(summary, "failed"), i, name) {
        g_autofree char *line = text_one_line(json_string_value(name));
        cli_show(stderr, "tare: '%s' failed, and is recorded as that\n", line);
    }
    if (json_get_integer(summary, "revision"))
        return;

    json_int_t values = json_get_integer(summary, "values");
    g_autofree char *text =
        format == FORMAT_JSON
            ? json_print_indented(summary)
            : g_strdup_printf("Imported %lld value%s for %.12s.", values, values == 1 ? "" : "s",
                              json_get_text(summary, "commit"));
    if (format == FORMAT_JSON)
        cli_show_json(text);
    else
        puts(text);
}

static int print_report(const Options *options, json_int_t revision, GError **error)
{
    g_autofree char *path = g_strdup_printf("/revisions/%lld/report", revision);
    g_autoptr(json_t) report =
        api_call(options->link.api, &(Call){ "GET", path, .patience = CLIENT_PATIENCE }, error);
    if (!report)
        return EXIT_INCONCLUSIVE;

    g_autofree char *markdown = report_render(report, FORMAT_MARKDOWN);
    ci_summarise(markdown);
    return cli_print_report(report, options->format);
}

int import_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    if (!parse(&options, argc, argv, error) || !link_open(&options.link, true, error))
        return EXIT_REFUSED;

    bool may_be_export = g_ascii_strcasecmp(options.from, "tare") == 0 && !options.commit;
    g_autoptr(GBytes) file = may_be_export ? export_read(argv[1], error)
                                           : cli_read_input(argv[1], UPLOAD_MAX_SIZE, error);
    if (file && may_be_export && export_is_whole_project(file))
        return export_restore(&options.link, file, error);

    g_autoptr(GString) path =
        file && fill_in_from_ci(&options, error) ? build_path(&options, error) : NULL;
    if (!path)
        return EXIT_REFUSED;

    g_autoptr(json_t) summary = upload_send(&options.link, path->str, file, error);
    if (!summary) {
        g_prefix_error(error, "%s: ", argv[1]);
        return EXIT_INCONCLUSIVE;
    }

    print_summary(summary, options.format);
    json_int_t revision = json_get_integer(summary, "revision");
    return revision ? print_report(&options, revision, error) : EXIT_PASSED;
}
