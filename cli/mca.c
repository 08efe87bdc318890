/* mca.c - `tare mca`: compare two assembly or object files through llvm-mca. */
#include "cli/cli.h"

#include "core/verdict/verdict.h"
#include "worker/disk/cache.h"
#include "worker/explain/throughput/study.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    char *triple, *features, *format;
    GStrv cpus, functions, regions;
} Options;

static void options_clear(Options *options)
{
    g_free(options->triple);
    g_free(options->features);
    g_free(options->format);
    g_strfreev(options->cpus);
    g_strfreev(options->functions);
    g_strfreev(options->regions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, direct_launcher_free)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "cpu", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->cpus,
          "Analyse for these CPUs, if not for this machine's", "NAME,…" },
        { "triple", 0, 0, G_OPTION_ARG_STRING, &options->triple,
          "x86_64, aarch64 or riscv64, if the files or the CPU do not tell", "TRIPLE" },
        { "features", 0, 0, G_OPTION_ARG_STRING, &options->features,
          "Add to the CPU's features or take from them, as in +sve,-crc", "LIST" },
        { "function", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->functions,
          "Compare this function and its innermost loops; repeatable", "NAME" },
        { "region", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->regions,
          "Compare this LLVM-MCA-BEGIN region; repeatable", "NAME" },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format,
          "text, json or markdown (default: text)", "FORMAT" },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = cli_options(
        "OLD NEW",
        "Estimates the cycles of the code in two assembly or object files, with llvm-mca.\n"
        "Unless you name some, it compares all their regions, or else all their functions.\n"
        "Exit status: 0 compared, whatever the estimates say; 2 refused; 3 nothing could be.",
        entries);
    return cli_parse(context, argc, argv, 2, error);
}

static void add_names(GPtrArray *list, GStrv names)
{
    for (GStrv name = names; name && *name; name++)
        if (!g_ptr_array_find_with_equal_func(list, *name, g_str_equal, NULL))
            g_ptr_array_add(list, g_strdup(*name));
}

static bool check_word(const char *word, const char *what, GError **error)
{
    return !word || subject_is_word(word) ||
           fail(error, ERROR_INVALID, "unknown %s '%s'", what, word);
}

static Subject *subject_of(const Options *options, GError **error)
{
    g_autoptr(Subject) subject = subject_new();
    subject->triple = g_strdup(options->triple);
    subject->features = g_strdup(options->features);
    add_names(subject->functions, options->functions);
    add_names(subject->regions, options->regions);

    for (GStrv list = options->cpus; list && *list; list++) {
        g_auto(GStrv) cpus = g_strsplit(*list, ",", -1);
        if (!check_word(*list, "CPU", error))
            return NULL;
        add_names(subject->cpus, cpus);
    }

    if (!check_word(subject->triple, "triple", error) ||
        !check_word(subject->features, "features", error))
        return NULL;
    return g_steal_pointer(&subject);
}

static char *find_file(const char *name, GError **error)
{
    if (access(name, R_OK) != 0)
        return fail_null(error, ERROR_INVALID, "cannot read %s: %s", name, g_strerror(errno));
    return g_canonicalize_filename(name, NULL);
}

/* The files are the user's own, and may include others from anywhere: so there is no sandbox. */
static bool compare_files(json_t *report, const Subject *subject, char **names, GError **error)
{
    g_autofree char *old = find_file(names[0], error),
                    *new = old ? find_file(names[1], error) : NULL;
    g_autoptr(Launcher) launcher = new ? direct_launcher_new(error) : NULL;
    if (!launcher)
        return false;

    g_autofree char *cache = cache_usual_folder();
    g_autoptr(Llvm) llvm = llvm_open(launcher, shelf_open(cache, "tare mca"), NULL, error);
    if (!llvm)
        return false;

    g_auto(Specimen) base = { llvm, old, names[0], names[0], NULL };
    g_auto(Specimen) head = { llvm, new, names[1], names[1], NULL };
    Study study = { subject, &base, &head, metric_find(METRIC_ESTIMATED_CYCLES)->floor, true };
    return study_report(report, &study, error);
}

static bool has_compared_any(const json_t *report)
{
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (json_is_number(json_object_get(row, "percent")))
            return true;
    return false;
}

int mca_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    ReportFormat format;
    if (!parse(&options, argc, argv, error) || !cli_report_format(options.format, &format, error))
        return EXIT_REFUSED;

    /* Estimates decide nothing, so this report has no verdict. */
    g_autoptr(json_t) report = json_pack("{s[] s[] s[] s[]}", "rows", "loops", "cpus", "notes");
    g_autoptr(Subject) subject = subject_of(&options, error);
    if (!subject || !compare_files(report, subject, argv + 1, error))
        return EXIT_REFUSED;

    cli_print_report(report, format);
    return has_compared_any(report) ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}
