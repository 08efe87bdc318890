/* make.c - find the targets named like benchmarks, and see what they build and what they run. */
#include "core/strings.h"
#include "worker/scout/site.h"

#include <string.h>

#define MAX_TARGETS 20
#define MAX_SUGGESTIONS 5

/* In what `make -p` prints: a rule's line, unless make calls it no target. */
#define RULE "(?<!# Not a target:\\n)^([^\\s#.%:=][^ \t\n%:=]*::?(?: [^=\\n]*)?)$"
#define NOT_A_PROGRAM "(?i)\\.\\w{1,4}$|clean|install|doc|plot|compare"

/* A line of a recipe that starts one of the project's own programs. */
#define RUNS_A_PROGRAM \
    "^\\s*(?:time )?((?:cd [^ \n]+ && )?(?:\\w+=[^ \n]* )*(?:\\./|\\w[\\w.-]*/)\\S+.*)$"
#define COMPILES " -o \\S"
#define OPTIMISES "(^| )-O([1-9sz]|fast)( |$)"
#define NO_OPTIMISATION "(^| )-O[0g]( |$)"
#define NO_DEBUG_INFORMATION "(^| )-g0( |$)"
#define STRIP_OPTION "(-Wl,)?(-s|--strip-all)"
#define STRIPS "(^| )" STRIP_OPTION "( |$)"
#define UNDOES_OURS NO_OPTIMISATION "|" NO_DEBUG_INFORMATION
#define PROBE "-DTARE_PROBE"

#define PRINT_VARIABLE(name)                                \
    "make -s --eval 'tare-says: ; $(info tare-says $(" name \
    "))' tare-says | sed -n 's/^tare-says //p'"

/* The build asks for the Makefile's variables, since a copy in tare.yml would hide a patch to them.
 */
#define OWN "own() { " PRINT_VARIABLE("'$1'") "; }"

/* Adds to a variable for each target, after all that the Makefiles assign to it. */
#define APPEND "--eval \"%%: private override %s += %s\""

/* No later option undoes -s, so it goes from the build's own copy of the Makefiles. */
#define DROP_STRIPPING                                                                       \
    "sed -i -E '/^\\s*(C|CXX|LD)FLAGS/ { /shell|`/! s/([ =])" STRIP_OPTION "( |$)/\\1/g }' " \
    "$(own MAKEFILE_LIST)"

/* In what `make -p` prints: a copy that holds the probe, and is fit to take one more option. */
#define COPY "^(\\w+) := +(?=-|(?:ccache )?(?:g?cc|[cg]\\+\\+|clang\\S*) ).*" PROBE ".*(?<! -o)$"

#define LIST_PROGRAMS                                                                        \
    "find . -type f -perm -u+x -newermt @$SOURCE_DATE_EPOCH ! -name '*.so*' ! -name '*.sh' " \
    "! -name 'config.*' ! -name libtool ! -path '*/.*' -printf '%%P\\n' | sort"

/* `setting` is for make's environment, and may be empty. */
static char *read_variable(Site *site, const char *setting, const char *name)
{
    char *value = site_ask(site, OFFLINE, "%s " PRINT_VARIABLE("%s"), setting, name);
    return g_strstrip(value ? value : g_strdup(""));
}

static bool heeds_environment(Site *site, const char *name)
{
    g_autofree char *setting = g_strconcat(name, "=" PROBE, NULL);
    g_autofree char *value = read_variable(site, setting, name);
    return strstr(value, PROBE) != NULL;
}

/* Nothing is built yet. With -B, make would configure an autotools project anew in each folder. */
static guint count_probes(Site *site, const char *argument)
{
    g_autofree char *plan = site_ask(site, OFFLINE, "make -nk %s || :", argument);
    g_auto(GStrv) lines = find_all("^(.*)" PROBE, plan);
    return g_strv_length(lines);
}

/* The variables that took this one's value with `:=`, before anything could be appended to it.
 * There are none if no command depends on them. */
static GStrv find_copies(Site *site, const char *name)
{
    g_autofree char *appending = g_strdup_printf(APPEND, name, PROBE);
    g_autofree char *replacing = g_strdup_printf("%s='cc " PROBE "'", name);
    if (count_probes(site, appending) >= count_probes(site, replacing))
        return g_new0(char *, 1);

    g_autofree char *database =
        site_ask(site, OFFLINE, "make -pqr %s tare-nothing || :", replacing);
    GStrv copies = find_all(COPY, database);
    qsort(copies, g_strv_length(copies), sizeof *copies, strings_compare);
    return copies;
}

/* Options are always appended, since an argument to make beats each assignment, also one that a
 * patch adds for a folder or a target. */
static char *append_to(const char *name, GStrv copies, const char *options)
{
    GString *words = g_string_new(NULL);
    g_string_printf(words, APPEND, name, options);
    for (GStrv copy = copies; *copy; copy++)
        g_string_append_printf(words, " " APPEND, *copy, options);
    return g_string_free(words, FALSE);
}

/* `ours` are options for the compiler. A copy of it may end in the project's flags, which our -O2
 * would then beat. A variant's compiler takes the place of the Makefile's, and keeps its options.
 */
static void add_compiler(Site *site, GString *make, const char *name, const char *ours)
{
    g_autofree char *command = read_variable(site, "", name);
    g_autofree char *options =
        strstr(command, " -") ? g_strdup_printf("$(unset %s; own %s | grep -o ' -.*')", name, name)
                              : g_strdup("");

    g_auto(GStrv) copies = find_copies(site, name);
    g_autofree char *words = append_to(name, copies, *copies ? "-g" : ours);
    g_string_append_printf(make, " %s ${%s:+%s=\"$%s%s\"}", words, name, name, name, options);
}

/* Our -O2 would hide a patch that drops the project's. It is for a project that has none, until a
 * patch gives its compiler a level, and for a variant, whose flags may replace the project's. */
static char *choose_options(Site *site, const char *compiler, const char *flags, bool is_optimised)
{
    if (is_optimised)
        return g_strdup_printf("-g${%s:+ -O2}", flags);

    g_autofree char *command = read_variable(site, "", compiler);
    return strstr(command, " -O")
               ? g_strdup("-g -O2")
               : g_strdup_printf("-g $(own %s | grep -q ' -O' || echo -O2)", compiler);
}

/* Of two such options the later wins, so these undo the Makefile's for as long as it has them. */
static void append_flags(Site *site, GString *make, const char *flags, const char *own)
{
    g_autoptr(GString) ours = g_string_new(matches(NO_DEBUG_INFORMATION, own) ? "-g " : "");
    if (matches(NO_OPTIMISATION, own))
        g_string_append_printf(ours, "$(own %s | grep -qe '-O[0g]' && echo -O2) ", flags);

    bool is_for_variants = ours->len == 0;
    g_string_append_printf(ours, "$%s", flags);

    g_auto(GStrv) copies = find_copies(site, flags);
    g_autofree char *words = append_to(flags, copies, ours->str);
    if (is_for_variants)
        g_string_append_printf(make, " ${%s:+%s}", flags, words);
    else
        g_string_append_printf(make, " %s", words);
}

/* A Makefile's flags hold more than the optimisation, so ours go with the compiler. Its own are
 * touched only where they would undo ours, or ignore what a variant has set in the environment. */
static void add_flags(Site *site, GString *make, const char *compiler, const char *flags,
                      bool is_optimised)
{
    g_autofree char *own = read_variable(site, "", flags);
    bool keeps_level = !matches(NO_OPTIMISATION, own) && (is_optimised || matches(OPTIMISES, own));

    g_autofree char *ours = choose_options(site, compiler, flags, keeps_level);
    add_compiler(site, make, compiler, ours);

    if (matches(UNDOES_OURS, own) || !heeds_environment(site, flags))
        append_flags(site, make, flags, own);
}

static bool strips(Site *site)
{
    static const char *const names[] = { "CFLAGS", "CXXFLAGS", "LDFLAGS" };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *flags = read_variable(site, "", names[i]);
        if (matches(STRIPS, flags))
            return true;
    }
    return false;
}

static void start_command(Site *site, GString *make)
{
    g_autoptr(GPtrArray) c = site_find(site, "\\.c$", NULL);
    g_autoptr(GPtrArray) cxx = site_find(site, "\\.(cc|cpp|cxx|C)$", NULL);
    g_autofree char *plan = site_ask(site, OFFLINE, "make -nk || :");
    bool is_optimised = matches(OPTIMISES, plan);

    g_string_assign(make, "make -j\"$TARE_JOBS\"");
    if (c->len > 0 || cxx->len > 0)
        add_flags(site, make, "CC", "CFLAGS", is_optimised);
    if (cxx->len > 0)
        add_flags(site, make, "CXX", "CXXFLAGS", is_optimised);
}

static bool makes(Site *site, const char *command)
{
    g_autofree char *output = site_ask(site, OFFLINE, OWN " && %s", command);
    return output != NULL;
}

static void add_goal(GString *goals, const char *goal)
{
    g_autoptr(GString) word = g_string_new(NULL);
    add_word(word, " ", goal);

    g_autofree char *spaced = g_strconcat(goals->str, " ", NULL);
    if (!strstr(spaced, g_string_append_c(word, ' ')->str))
        add_word(goals, " ", goal);
}

/* `words` are the target and what it needs. One that only runs programs is not made itself. */
static void add_target(Site *site, Draft *draft, const char *make, GStrv words, GString *goals)
{
    g_autoptr(GString) needs = g_string_new(NULL);
    for (GStrv word = words + 1; *word; word++)
        if (**word && !g_str_equal(*word, "|"))
            add_word(needs, " ", *word);

    g_autofree char *target = shell_word(words[0]);
    g_autofree char *plan = site_ask(site, OFFLINE, OWN " && %s -n %s", make, target);
    g_auto(GStrv) planned = find_all(RUNS_A_PROGRAM, plan);
    g_autofree char *recipe = *planned ? site_ask(site, OFFLINE, OWN " && %s%s >&2 && %s -n %s",
                                                  make, needs->str, make, target)
                                       : NULL;

    g_auto(GStrv) runs = find_all(RUNS_A_PROGRAM, recipe);
    for (GStrv run = runs; *run; run++) {
        Candidate *candidate = draft_add_benchmark(draft, words[0], g_strdup(*run), NULL);
        candidate->program = strchr(*run, ' ') ? NULL : g_strdup(*run);
    }

    if (plan && (!*runs || matches(COMPILES, recipe)))
        add_goal(goals, words[0]);
    for (GStrv word = words + 1; *runs && *word; word++)
        if (**word && !g_str_equal(*word, "|") && !site_has(site, *word))
            add_goal(goals, *word);
}

static void add_targets(Site *site, Draft *draft, const char *make, GString *goals)
{
    g_autofree char *database = site_ask(site, OFFLINE, "make -pqr tare-nothing || :");
    g_auto(GStrv) rules = find_all(RULE, database);
    qsort(rules, g_strv_length(rules), sizeof *rules, strings_compare);

    guint count = 0;
    for (GStrv rule = rules; *rule && count < MAX_TARGETS; rule++) {
        g_auto(GStrv) words = g_strsplit_set(*rule, ": ", -1);
        if (matches(BENCHMARK_NAME, words[0]) && !matches(NOT_A_PROGRAM, words[0])) {
            add_target(site, draft, make, words, goals);
            count++;
        }
    }
}

/* Benchmarks often have a folder and a Makefile of their own, which the root's never calls. */
static void add_folders(Site *site, Draft *draft, const char *make)
{
    g_autoptr(GPtrArray) files = site_find(site, "(?i)bench[^/]*/(GNU)?makefile$", NULL);

    for (guint i = 0; i < MIN(files->len, MAX_TARGETS); i++) {
        g_autofree char *folder = g_path_get_dirname(files->pdata[i]);
        g_autoptr(GString) command = g_string_new(make);
        add_word(command, " -C ", folder);
        if (makes(site, command->str))
            draft_add(draft->build, "%s", command->str);
    }
}

static bool is_run_already(const Draft *draft, const char *program)
{
    g_autofree char *name = g_regex_escape_string(program, -1);
    g_autofree char *pattern = g_strdup_printf("(^|[ /])%s( |$)", name);
    for (guint i = 0; i < draft->benchmarks->len; i++)
        if (matches(pattern, ((Candidate *)draft->benchmarks->pdata[i])->run))
            return true;
    return false;
}

static void add_programs(Site *site, Draft *draft)
{
    g_autofree char *listing = site_ask(site, OFFLINE, LIST_PROGRAMS);
    g_auto(GStrv) programs = find_all("^(.+)$", listing);

    for (GStrv program = programs; *program; program++) {
        g_autofree char *folder = g_path_get_dirname(*program);
        if (matches(BENCHMARK_NAME, *program) && !matches(FOREIGN_FOLDER, *program) &&
            !is_run_already(draft, *program))
            add_program(draft, *program, folder);
    }

    /* With none, the project's own programs are what to give some work. */
    bool has_none = draft->benchmarks->len == 0;
    for (guint i = 0; has_none && programs[i] && i < MAX_SUGGESTIONS; i++)
        add_program(draft, programs[i], NULL)->is_off = true;
}

static bool configure(Site *site, Draft *draft)
{
    if (!site_has(site, "configure") && site_has(site, "configure.ac"))
        draft_add(draft->build, "autoreconf -fi");
    if (site_has(site, "configure") || site_has(site, "configure.ac"))
        draft_add(draft->build, "./configure");

    g_autofree char *line = draft_join(draft->build);
    return site_run(site, OFFLINE, line);
}

bool draft_make(Site *site, Draft *draft)
{
    g_autoptr(GString) make = g_string_new(NULL), goals = g_string_new(NULL);
    if (!configure(site, draft))
        return false;

    start_command(site, make);
    bool is_stripped = strips(site);
    if (is_stripped || strstr(make->str, "own C"))
        draft_add(draft->build, "%s", OWN);
    if (is_stripped)
        draft_add(draft->build, "%s", DROP_STRIPPING);
    add_targets(site, draft, make->str, goals);

    /* A benchmark's target often takes for granted that the library is built. */
    g_autofree char *command = g_strconcat(make->str, goals->str, NULL);
    bool is_built = makes(site, command);
    if (!is_built && goals->len > 0 && makes(site, make->str)) {
        draft_add(draft->build, "%s", make->str);
        is_built = makes(site, command);
    }
    draft_add(draft->build, "%s", command);

    if (is_built && goals->len == 0)
        add_folders(site, draft, make->str);
    if (is_built)
        add_programs(site, draft);
    return is_built;
}
