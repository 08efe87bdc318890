/* go.c - one test binary for each package that has benchmarks. */
#include "worker/scout/site.h"

/* With more processors, idle threads spin for as long as the machine makes them wait. */
#define RUN \
    "GOMAXPROCS=${GOMAXPROCS:-1} ./bench.test -test.run='^$' -test.bench=. -test.benchtime=20ms"

static void add_module(Site *site, Draft *draft, const char *manifest)
{
    g_autofree char *folder = g_path_get_dirname(manifest), *place = shell_word(folder);
    g_autofree char *listing =
        site_ask(site, OFFLINE, "cd %s && GOPROXY=off go list -deps -test ./...", place);
    if (listing)
        return;

    draft_add(draft->fetch,
              g_str_equal(folder, ".") ? "go mod download" : "(cd %s && go mod download)", place);
    draft_add(draft->inputs, "%s", manifest);
}

/* The go.mod nearest above the folder. */
static char *find_module(const Site *site, const char *package)
{
    g_autofree char *folder = g_strdup(package);
    while (!g_str_equal(folder, ".")) {
        g_autofree char *manifest = g_build_filename(folder, "go.mod", NULL), *below = folder;
        folder = g_path_get_dirname(below);
        if (site_has(site, manifest))
            return g_steal_pointer(&manifest);
    }
    return g_strdup("go.mod");
}

/* `go test` would add its own instructions, and leaves the debug information out. */
static void add_package(Draft *draft, const char *folder)
{
    bool is_root = g_str_equal(folder, ".");
    g_autofree char *place = shell_word(folder), *name = g_path_get_basename(folder);
    g_autofree char *enter = is_root ? g_strdup("") : g_strconcat("cd ", place, " && ", NULL);

    draft_add(draft->build, is_root ? "%sgo test -c -o bench.test" : "(%sgo test -c -o bench.test)",
              enter);
    Candidate *candidate =
        draft_add_benchmark(draft, is_root ? "go" : name, g_strconcat(enter, RUN, NULL), "go");
    candidate->goal = g_strdup(draft->build->pdata[draft->build->len - 1]);
}

bool draft_go(Site *site, Draft *draft)
{
    g_autoptr(GPtrArray) files = site_find(site, "^(?!(.*/)?[._]).*_test\\.go$", "^func Benchmark");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < files->len; i++) {
        g_autofree char *folder = g_path_get_dirname(files->pdata[i]);
        if (!g_hash_table_add(seen, g_strdup(folder)))
            continue;

        g_autofree char *manifest = find_module(site, folder);
        if (g_hash_table_add(seen, g_strdup(manifest)))
            add_module(site, draft, manifest);
        add_package(draft, folder);
    }

    if (files->len == 0) {
        add_module(site, draft, "go.mod");
        draft_add(draft->build, "go build -o build/ ./...");
    }
    return true;
}
