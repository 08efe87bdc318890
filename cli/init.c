/* init.c - `tare init`: write a tare.yml for the repository. */
#include "cli/cli.h"

#include "core/recipe/recipe.h"
#include "core/text.h"
#include "worker/scout/scout.h"
#include "worker/workshop/toolchains.h"

#include <stdio.h>

typedef struct {
    char *repository, *kind;
    gboolean force, print;
    WorkshopOptions workshop;
} Options;

static void options_clear(Options *options)
{
    g_free(options->repository);
    g_free(options->kind);
    workshop_options_clear(&options->workshop);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "repo", 0, 0, G_OPTION_ARG_FILENAME, &options->repository,
          "The repository (default: the one that you are in)", "DIR" },
        { "kind", 0, 0, G_OPTION_ARG_STRING, &options->kind,
          "make, cmake, meson, cargo, go or python, where it has several", "NAME" },
        { "force", 0, 0, G_OPTION_ARG_NONE, &options->force, "Replace its " RECIPE_FILE, NULL },
        { "print", 0, 0, G_OPTION_ARG_NONE, &options->print, "Write to stdout instead", NULL },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = cli_options(
        NULL,
        "Finds the repository's benchmarks, tries them in the sandbox, and writes " RECIPE_FILE ".",
        entries);
    workshop_add_options(context, &options->workshop);
    return cli_parse(context, argc, argv, 0, error);
}

static ExitStatus summarise(const Findings *findings, FILE *stream)
{
    const GPtrArray *benchmarks = findings->draft->benchmarks;
    for (guint i = 0; !findings->problem && i < benchmarks->len; i++) {
        const Candidate *one = benchmarks->pdata[i];
        g_autofree char *remark = text_one_line(one->remark ? one->remark : "");
        fprintf(stream, "  %s%s%s%s\n", one->name, one->is_off ? " (commented out)" : "",
                *remark ? ": " : "", remark);
    }

    if (findings->problem) {
        g_autofree char *problem = text_printable(findings->problem);
        fprintf(stream, "Its build does not work yet; mend it there. With %s it %s\n",
                findings->kind, problem);
        return EXIT_INCONCLUSIVE;
    }

    if (!findings->kind)
        fputs("No build system that tare knows is at the root, so add `build:` if there is one.\n",
              stream);
    fputs(draft_count_benchmarks(findings->draft) > 0
              ? "Change some code, and run 'tare compare'.\n"
              : "There is no benchmark that runs yet. Add one there, and run 'tare compare'.\n",
          stream);
    return EXIT_PASSED;
}

int init_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    if (!parse(&options, argc, argv, error))
        return EXIT_REFUSED;

    const char *repository = options.repository ? options.repository : ".";
    g_autofree char *root = project_root(repository);
    g_autofree char *path = g_build_filename(root, RECIPE_FILE, NULL);
    if (!options.force && !options.print && g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_INVALID, "%s exists; --force replaces it, and --print leaves it",
                  path);
        return EXIT_REFUSED;
    }

    toolchains_mount(&options.workshop, repository);
    g_autoptr(Workshop) workshop = workshop_open(&options.workshop, error);
    g_auto(Findings) findings = { 0 };
    Scouting request = { repository, options.kind, cli_progress };
    if (!workshop || !scout_repository(workshop, &request, &findings, error))
        return EXIT_INCONCLUSIVE;
    cli_progress(NULL);

    g_autofree char *text = draft_print(findings.draft);
    if (options.print)
        fputs(text, stdout);
    else if (g_file_set_contents(path, text, -1, error))
        printf("Wrote %s.\n", path);
    return *error ? EXIT_INCONCLUSIVE : summarise(&findings, options.print ? stderr : stdout);
}
