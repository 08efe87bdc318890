#include "worker/workshop/checkup.h"

#include "core/recipe/recipe.h"
#include "worker/disk/cache.h"
#include "worker/explain/throughput/llvm.h"

#include <string.h>

#define SECONDS 60

/* The first word of each command, past any variables, unless it is a path. */
#define PROGRAM_NAME                                                                            \
    "(?:^|&&|\\|\\|?)\\s*(?:\\w+=(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])*\\s+)*([A-Za-z][\\w.+-]*)(?=" \
    "\\s|$)"

typedef struct {
    const Chart *chart;
    const Workshop *workshop; /* NULL if it does not open. */
    CacheEntry *scratch;
} Checkup;

G_GNUC_PRINTF(4, 5)
static void say(const Checkup *checkup, Health health, const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    checkup->chart->add(checkup->chart->data, health, subject, words);
}

static bool start(const Checkup *checkup, Session *session, GError **error)
{
    *session = (Session){ .sandbox = &checkup->workshop->sandbox, .seconds = SECONDS };
    session->writes_to = checkup->scratch->content;
    return sandbox_make_layer(session->writes_to, error) &&
           session_start(session, checkup->scratch->folder, error);
}

static bool succeeds(const Checkup *checkup, const char *line)
{
    g_auto(Session) session = { 0 };
    g_auto(Ending) ending = { 0 };
    return start(checkup, &session, NULL) && session_run_line(&session, line, &ending, NULL) &&
           !ending.failure;
}

static bool counts(const Checkup *checkup, const Engine *engine, GError **error)
{
    g_auto(Session) session = { 0 };
    g_auto(Count) count = { 0 };
    Counting counting = { .command = (const char *[]){ "sh", "-c", ":", NULL } };
    if (!start(checkup, &session, error) ||
        !engine->count(&session.launcher, &counting, &count, error))
        return false;

    const char *cause = count.refusal ? count.refusal : count.ending.failure;
    return count.instructions > 0 ||
           fail(error, ERROR_UNAVAILABLE, "it cannot count in the sandbox (%s); try --engine",
                cause ? cause : "a count of zero");
}

static void check_engine(const Checkup *checkup, const char *name)
{
    g_autoptr(GError) error = NULL;
    const Engine *engine = engine_find(name, &error);
    bool is_used = checkup->workshop && engine == checkup->workshop->engine;

    if (engine && (!checkup->workshop || counts(checkup, engine, &error)))
        say(checkup, HEALTH_GOOD, name, is_used ? "counts, and is the engine in use" : "is there");
    else
        say(checkup, is_used ? HEALTH_BROKEN : HEALTH_LIMITED, name, "%s", error->message);
}

static void check_llvm(const Checkup *checkup)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = { 0 };
    g_autoptr(Llvm) llvm = NULL;
    if (start(checkup, &session, &error))
        llvm = llvm_open(&session.launcher, NULL, checkup->workshop->sandbox.mounts, &error);

    if (llvm)
        say(checkup, HEALTH_GOOD, "llvm-mca", "%s, for %s", llvm->version, llvm->host_cpu);
    else
        say(checkup, HEALTH_LIMITED, "llvm-mca", "%s; reports have no cycle estimates without it",
            error->message);
}

static void check_helpers(const Checkup *checkup)
{
    g_autofree char *git = g_find_program_in_path("git");
    say(checkup, git ? HEALTH_GOOD : HEALTH_BROKEN, "git", "%s",
        git ? git : "it is missing; apt-get install git");
    if (!checkup->workshop)
        return;

    bool has_ccache = succeeds(checkup, "test -d /usr/lib/ccache");
    say(checkup, has_ccache ? HEALTH_GOOD : HEALTH_LIMITED, "ccache",
        has_ccache ? "is there"
                   : "it is missing, so each build compiles all; apt-get install ccache");
    check_llvm(checkup);
}

static void check_programs(const Checkup *checkup, const char *command, GHashTable *seen)
{
    if (!command)
        return;

    g_autoptr(GRegex) names = g_regex_new(PROGRAM_NAME, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(names, command, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *line = g_strconcat("command -v ", name, NULL);
        g_autofree char *function = g_strconcat(name, "()", NULL);

        if (g_hash_table_add(seen, g_strdup(name)) && !strstr(command, function) &&
            !strstr(command, "PATH=") && !succeeds(checkup, line))
            say(checkup, HEALTH_BROKEN, RECIPE_FILE,
                "the sandbox has no %s; install it, or show its folder with --mount", name);
    }
}

static void check_commands(const Checkup *checkup, const Recipe *recipe)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    check_programs(checkup, recipe->fetch.run, seen);
    check_programs(checkup, recipe->build, seen);

    const GPtrArray *variants = recipe->matrix.variants;
    for (guint i = 0; variants && i < variants->len; i++) {
        const Variant *variant = variants->pdata[i];
        if (!json_object_get(variant->env, "PATH"))
            check_programs(checkup, variant->build, seen);
    }

    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        const Benchmark *benchmark = recipe->benchmarks->pdata[i];
        check_programs(checkup, benchmark->setup, seen);
        check_programs(checkup, benchmark->run, seen);
        if (benchmark->harness && !checkup->workshop->engine->pins_clock)
            say(checkup, HEALTH_BROKEN, RECIPE_FILE,
                "'%s' has a harness, which needs --engine translator", benchmark->name);
    }
}

static void check_recipe(const Checkup *checkup, const char *root)
{
    g_autofree char *path = g_build_filename(root, RECIPE_FILE, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file) {
        say(checkup, HEALTH_LIMITED, RECIPE_FILE, "there is none here; 'tare init' writes one");
        return;
    }

    g_autoptr(GError) error = NULL;
    size_t size = g_mapped_file_get_length(file);
    g_autoptr(Recipe) recipe =
        recipe_parse(size ? g_mapped_file_get_contents(file) : "", size, &error);
    if (!recipe)
        say(checkup, HEALTH_BROKEN, RECIPE_FILE, "%s", error->message);
    else if (recipe->benchmarks->len + recipe->subjects->len == 0)
        say(checkup, HEALTH_BROKEN, RECIPE_FILE, "it lists no benchmarks; add a name and a run");
    else
        say(checkup, HEALTH_GOOD, RECIPE_FILE, "benchmarks: %u", recipe->benchmarks->len);

    if (recipe && checkup->workshop)
        check_commands(checkup, recipe);
}

bool checkup(const WorkshopOptions *options, const char *root, const Chart *chart, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Workshop) workshop = workshop_open(options, &cause);
    if (!workshop && error_is_refusal(cause))
        return fail(error, ERROR_INVALID, "%s", cause->message);

    g_autoptr(CacheEntry) scratch = workshop ? cache_scratch(workshop->cache, &cause) : NULL;
    Checkup state = { chart, scratch ? workshop : NULL, scratch };

    if (scratch)
        say(&state, HEALTH_GOOD, "sandbox", "starts; the cache is %s", workshop->cache);
    else
        say(&state, HEALTH_BROKEN, "sandbox", "%s", cause->message);
    for (GStrv mount = scratch ? workshop->sandbox.mounts : NULL; mount && *mount; mount++)
        say(&state, HEALTH_GOOD, "mount", "%s", *mount);

    check_engine(&state, "translator");
    check_engine(&state, "perf");
    check_engine(&state, "valgrind");
    check_helpers(&state);
    check_recipe(&state, root);
    return true;
}
