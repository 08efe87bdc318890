/* go.c - one test binary for each package that has benchmarks. */
#include "worker/scout/site.h"

/* With more processors, idle threads spin for as long as the machine makes them wait. */
#define RUN \
    "GOMAXPROCS=${GOMAXPROCS:-1} ./bench.test -test.run='^$' -test.bench=. -test.benchtime=20ms"

static char *fetch_command(const char *manifest)
{
    g_autofree char *folder = g_path_get_dirname(manifest), *place = shell_word(folder);
    return g_strdup_printf(
        g_str_equal(folder, ".") ? "go mod download" : "(cd %s && go mod download)", place);
}

static bool needs_fetch(Site *site, const char *manifest)
{
    g_autofree char *folder = g_path_get_dirname(manifest), *place = shell_word(folder);
    g_autofree char *listing =
        site_ask(site, OFFLINE, "cd %s && GOPROXY=off go list -deps -test ./...", place);
    return !listing;
}

/* Returns those of the manifests that are left out, since their modules cannot be fetched while
 * another has all it needs. Each is asked before any is fetched, as they share the downloads. */
static GPtrArray *add_modules(Site *site, Draft *draft, const GPtrArray *manifests)
{
    g_autoptr(GPtrArray) wanting = g_ptr_array_new();
    for (guint i = 0; i < manifests->len; i++)
        if (needs_fetch(site, manifests->pdata[i]))
            g_ptr_array_add(wanting, manifests->pdata[i]);

    GPtrArray *left_out = g_ptr_array_new();
    for (guint i = 0; manifests->len > 1 && i < wanting->len; i++) {
        g_autofree char *command = fetch_command(wanting->pdata[i]);
        if (!site_run(site, ONLINE, command))
            g_ptr_array_add(left_out, wanting->pdata[i]);
    }
    if (left_out->len == manifests->len)
        g_ptr_array_set_size(left_out, 0);

    for (guint i = 0; i < wanting->len; i++) {
        if (!g_ptr_array_find(left_out, wanting->pdata[i], NULL)) {
            g_ptr_array_add(draft->fetch, fetch_command(wanting->pdata[i]));
            draft_add(draft->inputs, "%s", (char *)wanting->pdata[i]);
        }
    }
    return left_out;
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
static void add_package(const Site *site, Draft *draft, const char *folder, GPtrArray *left_out)
{
    bool is_root = g_str_equal(folder, ".");
    g_autofree char *place = shell_word(folder), *name = g_path_get_basename(folder);
    g_autofree char *enter = is_root ? g_strdup("") : g_strconcat("cd ", place, " && ", NULL);
    g_autofree char *build = g_strdup_printf(
        is_root ? "%sgo test -c -o bench.test" : "(%sgo test -c -o bench.test)", enter);

    Candidate *candidate =
        draft_add_benchmark(draft, is_root ? "go" : name, g_strconcat(enter, RUN, NULL), "go");
    g_autofree char *manifest = find_module(site, folder), *fetch = fetch_command(manifest);

    candidate->is_off = g_ptr_array_find_with_equal_func(left_out, manifest, g_str_equal, NULL);
    if (candidate->is_off) {
        candidate->remark = g_strdup_printf(
            "Its modules could not be fetched. Add to the fetch: %s, and to the build: %s", fetch,
            build);
    } else {
        draft_add(draft->build, "%s", build);
        candidate->goal = g_steal_pointer(&build);
    }
}

/* Takes the text. */
static void add_once(GPtrArray *list, char *text)
{
    if (g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(list, text);
}

/* Go refuses a folder for programs if there are none. */
static bool is_library(Site *site)
{
    g_autofree char *names =
        site_ask(site, OFFLINE, "GOPROXY=off go list -e -find -f '{{.Name}}' ./...");
    return names && !matches("^main$", names);
}

bool draft_go(Site *site, Draft *draft)
{
    g_autoptr(GPtrArray) files = site_find(site, "^(?!(.*/)?[._]).*_test\\.go$", "^func Benchmark");
    g_autoptr(GPtrArray) packages = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) manifests = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < files->len; i++)
        add_once(packages, g_path_get_dirname(files->pdata[i]));
    for (guint i = 0; i < packages->len; i++)
        add_once(manifests, find_module(site, packages->pdata[i]));

    if (files->len == 0) {
        add_once(manifests, g_strdup("go.mod"));
        draft_add(draft->build, "go build %s./...", is_library(site) ? "" : "-o build/ ");
    }

    g_autoptr(GPtrArray) left_out = add_modules(site, draft, manifests);
    for (guint i = 0; i < packages->len; i++)
        add_package(site, draft, packages->pdata[i], left_out);
    return true;
}
