#include "worker/scout/scout.h"

#include "worker/scout/goals.h"
#include "worker/scout/site.h"
#include "worker/source/paths.h"
#include "worker/source/submodules.h"

#include <string.h>

#define MAX_TRIED 50

/* A shell and a C program take about 250,000 instructions to start; C++ takes 2 million more. */
#define IDLE_INSTRUCTIONS 400000
#define IDLE_INSTRUCTIONS_IN_MAIN 100000
#define FEW_INSTRUCTIONS 5000000
#define FEW_NANOSECONDS 100000000

typedef struct {
    const char *name;
    const char *markers; /* Files at the root, as a pattern. */
    bool (*draft)(Site *site, Draft *draft);
} Kind;

/* Make is last, since a Makefile often only calls one of the others. */
static const Kind kinds[] = {
    { "cargo", "^Cargo\\.toml$", draft_cargo },
    { "go", "^go\\.(mod|work)$", draft_go },
    { "python", "^(pyproject\\.toml|setup\\.(py|cfg)|pytest\\.ini)$", draft_python },
    { "meson", "^meson\\.build$", draft_meson },
    { "cmake", "^CMakeLists\\.txt$", draft_cmake },
    { "make", "^(GNUmakefile|[Mm]akefile|configure|configure\\.ac)$", draft_make },
};

typedef struct {
    const Workshop *workshop;
    const Scouting *request;
    Source *source;
    const char *tree;
    GStrv files;
} Scout;

void findings_clear(Findings *findings)
{
    g_clear_pointer(&findings->draft, draft_free);
    g_clear_pointer(&findings->problem, g_free);
}

static void site_clear(Site *site)
{
    g_clear_pointer(&site->scratch, cache_entry_release);
    g_free(site->failure);
    g_clear_error(&site->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

static bool open_site(const Scout *scout, Site *site, GError **error)
{
    site->scratch = cache_scratch(scout->workshop->cache, error);
    if (!site->scratch || !sandbox_make_layer(site->scratch->content, error))
        return false;

    g_autofree char *checkout = g_build_filename(site->scratch->content, CHECKOUT_IN_LAYER, NULL);
    if (!source_check_out(scout->source, scout->tree, checkout,
                          scout->workshop->sandbox.limits.disk, error))
        return false;

    sandbox_hand_over(site->scratch->content);
    return true;
}

static void append(char **command, const char *more)
{
    g_autofree char *before = *command;
    *command = before ? g_strconcat(before, more, NULL) : NULL;
}

/* Under tare's clock a short budget is as exact as a long one. */
static void find_harness(Site *site, Candidate *candidate)
{
    static const char options[] = " --benchmark_min_time=0.01";

    g_autofree char *program = shell_word(candidate->program);
    g_autofree char *found =
        site_ask(site, OFFLINE, "grep -qaE 'benchmark_min_time|libbenchmark[._]' -- %s", program);
    if (!found)
        return;

    candidate->harness = "google-benchmark";
    append(&candidate->run, options);
    append(&candidate->other_run, options);
}

static bool runs(Site *site, const char *line)
{
    return site_run(site, BRIEFLY, line) || site->timed_out;
}

/* For a command that is one program. A shell that waited for it would be a second process. */
static bool has_idle_main(Site *site, const Candidate *candidate)
{
    g_autofree char *line = g_strconcat("exec ", candidate->run, NULL);
    guint64 count = strpbrk(line, ";&|") ? 0 : site_count(site, line, "main");
    return count > 0 && count < IDLE_INSTRUCTIONS_IN_MAIN;
}

/* A program that lacks its arguments may succeed with nothing done, and then no patch moves it. */
static void check_work(Site *site, Candidate *candidate)
{
    guint64 count = site->cpu_time < FEW_NANOSECONDS ? site_count(site, candidate->run, NULL) : 0;
    if (count == 0 || count >= FEW_INSTRUCTIONS)
        return;

    candidate->is_off = count < IDLE_INSTRUCTIONS || has_idle_main(site, candidate);
    candidate->remark =
        g_strdup(candidate->is_off
                     ? "This only starts and ends. Give it arguments or an input to work on."
                     : "This does so little that its start may hide a change. Give it more work.");
}

static void try_benchmark(Site *site, Candidate *candidate)
{
    bool does_run = runs(site, candidate->run);
    if (!does_run && candidate->other_run && (does_run = runs(site, candidate->other_run))) {
        g_free(candidate->run);
        candidate->run = g_steal_pointer(&candidate->other_run);
    }

    if (!does_run && site->failure) {
        const char *last = strrchr(site->failure, '\n');
        candidate->is_off = true;
        candidate->remark = g_strdup_printf("This %.*s%s%.150s", (int)strcspn(site->failure, "\n"),
                                            site->failure, last ? ": " : "", last ? last + 1 : "");
    } else if (site->failure && !candidate->harness) {
        candidate->remark = g_strdup("This runs for long. Less work is as exact, and quicker.");
    } else if (does_run && !candidate->harness) {
        check_work(site, candidate);
    }
}

static bool try_draft(const Scout *scout, Site *site, Draft *draft)
{
    g_autofree char *fetch = draft_join(draft->fetch), *build = draft_join(draft->build);
    scout->request->progress("trying the build");
    if (!site_run(site, ONLINE, fetch))
        return false;
    if (!site_run(site, OFFLINE, build) && !goals_drop_broken(site, draft))
        return false;

    scout->request->progress("trying the benchmarks");
    for (guint i = 0; i < draft->benchmarks->len; i++) {
        Candidate *candidate = draft->benchmarks->pdata[i];
        if (candidate->program)
            find_harness(site, candidate);
        if (i < MAX_TRIED && !candidate->is_off)
            try_benchmark(site, candidate);
    }
    return true;
}

static bool explore(const Scout *scout, const Kind *kind, Findings *findings, GError **error)
{
    g_autofree char *step = g_strdup_printf("looking for benchmarks with %s", kind->name);
    scout->request->progress(step);

    g_auto(Site) site = { .workshop = scout->workshop, .files = scout->files };
    if (!open_site(scout, &site, error))
        return false;

    *findings = (Findings){ .kind = kind->name, .draft = draft_new() };
    if (!kind->draft(&site, findings->draft) || !try_draft(scout, &site, findings->draft))
        findings->problem = g_strdup(site.failure ? site.failure : "gave no answer to be read");

    if (site.error)
        g_propagate_error(error, g_steal_pointer(&site.error));
    return !*error;
}

/* Without benchmarks, a build that fails is as good as one that works: the earlier kind stays. */
static int rate(const Findings *findings)
{
    if (!findings->draft)
        return 0;
    if (!findings->problem && draft_count_benchmarks(findings->draft) > 0)
        return 4;
    if (findings->draft->benchmarks->len > 0)
        return 3;
    return findings->problem || findings->draft->build->len > 0 ? 2 : 1;
}

static bool is_wanted(const Scout *scout, const Kind *kind)
{
    if (scout->request->kind)
        return g_ascii_strcasecmp(scout->request->kind, kind->name) == 0;

    g_autoptr(GPtrArray) found = site_find(&(Site){ .files = scout->files }, kind->markers, NULL);
    return found->len > 0;
}

static bool explore_kinds(const Scout *scout, Findings *best, GError **error)
{
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds) && rate(best) < 4; kind++) {
        g_auto(Findings) findings = { 0 };
        if (is_wanted(scout, kind) && !explore(scout, kind, &findings, error))
            return false;

        if (rate(&findings) > rate(best)) {
            findings_clear(best);
            *best = findings;
            findings = (Findings){ 0 };
        }
    }

    if (!best->draft && scout->request->kind)
        return fail(error, ERROR_INVALID,
                    "unknown kind '%s'; choose make, cmake, meson, cargo, go or python",
                    scout->request->kind);
    if (!best->draft)
        best->draft = draft_new();
    return true;
}

bool scout_repository(const Workshop *workshop, const Scouting *request, Findings *findings,
                      GError **error)
{
    g_autoptr(CacheEntry) objects = cache_scratch(workshop->cache, error);
    g_autoptr(Source) source =
        objects ? source_open_local(request->repository, objects->content, error) : NULL;
    g_autofree char *tree = source ? source_work_tree(source, error) : NULL;
    if (!tree)
        return false;

    g_autofree char *mirrors = workshop_submodule_folder(workshop, source_identity(source));
    SubmodulePolicy policy = { .trusted_tree = tree, .mirrors = mirrors };
    g_autoptr(Grafter) grafter = grafter_new(source, &policy);
    g_autoptr(Graft) graft = grafter_graft(grafter, tree, error);
    g_auto(GStrv) files =
        graft ? source_match_paths(source, graft->tree, (char *[]){ "*", NULL }, error) : NULL;

    return files && explore_kinds(&(Scout){ workshop, request, source, graft->tree, files },
                                  findings, error);
}
