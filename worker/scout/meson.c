/* meson.c - set the project up, and read its benchmarks and targets from Meson's introspection. */
#include "core/strings.h"
#include "worker/scout/site.h"

#include <string.h>

#define MAX_ADVICE 5

/* Among a project's default options, in a list or a dictionary. */
#define OPTIMISES \
    "^[^#\\n]*'(buildtype\\W+(release|debugoptimized|minsize)|optimization\\W+[123s])'"

/* Gives each option whose name matches the one of the two values that suits its type. */
static void set_options(const Site *site, GString *command, const char *pattern, bool is_on)
{
    g_autofree char *text =
        site_read(site, site_has(site, "meson.options") ? "meson.options" : "meson_options.txt");
    g_auto(GStrv) options =
        g_regex_split_simple("^\\s*option\\s*\\(\\s*'", text, REGEX_BYTES | G_REGEX_MULTILINE, 0);

    for (GStrv option = options; *option; option++) {
        g_autofree char *name = g_strndup(*option, strcspn(*option, "'"));
        if (!matches("\\A[\\w-]+\\z", name) || !matches(pattern, name))
            continue;

        if (matches("type\\s*:\\s*'boolean'", *option))
            g_string_append_printf(command, " -D%s=%s", name, is_on ? "true" : "false");
        else if (matches("type\\s*:\\s*'feature'", *option))
            g_string_append_printf(command, " -D%s=%s", name, is_on ? "enabled" : "disabled");
    }
}

static bool sets_up(Site *site, const char *command)
{
    g_autofree char *output =
        site_ask(site, OFFLINE, "rm -rf %s && %s", site_build_folder(site), command);
    return output != NULL;
}

/* A project that lacks a library for one of its parts often says which option leaves that out. */
static bool sets_up_as_advised(Site *site, GString *command)
{
    for (int i = 0; !sets_up(site, command->str); i++) {
        const char *error = site->failure ? strstr(site->failure, "ERROR: ") : NULL;
        g_auto(GStrv) advice = find_all("(-D[\\w-]+=(?:false|disabled))\\b", error);
        if (i == MAX_ADVICE || !*advice || strstr(command->str, *advice))
            return false;
        add_word(command, " ", *advice);
    }
    return true;
}

static bool set_up(Site *site, Draft *draft, GString *command)
{
    /* Our build type would hide a patch to the project's own. */
    g_autofree char *project = site_read(site, "meson.build");
    g_string_printf(command, "meson setup %s %s", site_build_folder(site),
                    matches(OPTIMISES, project) ? "-Ddebug=true" : "--buildtype=debugoptimized");
    set_options(site, command, "^(?!no|disable|skip).*bench", true);
    set_options(site, command, "(^|[_-])doc(s|umentation)?$", false);
    if (sets_up_as_advised(site, command))
        return true;

    for (GStrv file = site->files; *file; file++) {
        if (g_str_has_prefix(*file, "subprojects/") && g_str_has_suffix(*file, ".wrap")) {
            draft_add(draft->fetch, "meson subprojects download");
            draft_add(draft->inputs, "subprojects/*.wrap");
            return site_run(site, ONLINE, draft->fetch->pdata[0]) &&
                   sets_up_as_advised(site, command);
        }
    }
    return false;
}

/* As `meson test --benchmark` would run it. */
static void add_declared(const Site *site, Draft *draft, const json_t *benchmark)
{
    const char *folder = json_get_text(benchmark, "workdir"), *name;
    GString *run = g_string_new(NULL);
    add_word(run, "cd ", folder ? checkout_name_of(folder) : site_build_folder(site));
    g_string_append(run, " &&");

    size_t index;
    json_t *value;
    json_object_foreach(json_object_get(benchmark, "env"), name, value) {
        add_word(run, " ", name);
        add_word(run, "=", json_string_value(value));
    }
    json_array_foreach(json_object_get(benchmark, "cmd"), index, value)
        add_word(run, " ", json_string_value(value));

    Candidate *candidate = draft_add_benchmark(draft, json_get_text(benchmark, "name"),
                                               g_string_free(run, FALSE), NULL);
    candidate->program = g_strdup(first_of(benchmark, "cmd"));
}

static bool is_needed(const json_t *target, const json_t *benchmarks)
{
    size_t i, j;
    json_t *benchmark, *id;
    json_array_foreach(benchmarks, i, benchmark) {
        json_array_foreach(json_object_get(benchmark, "depends"), j, id)
            if (json_equal(id, json_object_get(target, "id")))
                return true;
    }
    return false;
}

static bool is_named_benchmark(const json_t *target)
{
    return g_strcmp0(json_get_text(target, "type"), "executable") == 0 &&
           !json_get_text(target, "subproject") &&
           matches(BENCHMARK_NAME, json_get_text(target, "name"));
}

static void add_target(const Site *site, Draft *draft, const json_t *target,
                       const json_t *benchmarks, GString *goals)
{
    const char *file = first_of(target, "filename");
    bool is_declared = is_needed(target, benchmarks);
    if (!file || (!is_declared && !is_named_benchmark(target)))
        return;

    const char *path = checkout_name_of(file);
    if (!is_declared)
        add_program(draft, path, site_build_folder(site));
    if (!strchr(path, '/'))
        return;

    const char *goal = strchr(path, '/') + 1;
    add_word(goals, " ", goal);
    for (guint i = 0; i < draft->benchmarks->len; i++) {
        Candidate *candidate = draft->benchmarks->pdata[i];
        if (candidate->program && g_str_equal(checkout_name_of(candidate->program), path))
            string_replace(&candidate->goal, shell_word(goal));
    }
}

bool draft_meson(Site *site, Draft *draft)
{
    g_autoptr(GString) command = g_string_new(NULL), goals = g_string_new(NULL);
    const char *build = site_build_folder(site);

    g_autofree char *question =
        g_strdup_printf("meson introspect %s --benchmarks --targets", build);
    g_autoptr(json_t) answer =
        set_up(site, draft, command) ? site_ask_for_json(site, question) : NULL;
    const json_t *benchmarks = json_object_get(answer, "benchmarks");
    const json_t *targets = json_object_get(answer, "targets");

    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        if (json_get_text(json_array_get(benchmarks, i), "name"))
            add_declared(site, draft, json_array_get(benchmarks, i));
    for (size_t i = 0; i < json_array_size(targets); i++)
        add_target(site, draft, json_array_get(targets, i), benchmarks, goals);

    draft_add(draft->build, "%s", command->str);
    draft_add(draft->build, "ninja -C %s -j\"$TARE_JOBS\"%s", build, goals->str);
    return answer != NULL;
}
