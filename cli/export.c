/* export.c - tare export: all of a project's results and reports, as `tare import --from tare`
 * reads them. */
#include "cli/cli.h"

#include "cli/link.h"

#include <stdio.h>

typedef struct {
    Link link;
    GHashTable *on_branches; /* The hashes written so far. */
    size_t runs;
} Export;

static void export_clear(Export *export)
{
    link_clear(&export->link);
    g_hash_table_unref(export->on_branches);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

static void print_line(json_t *item)
{
    g_autoptr(json_t) owned = item;
    g_autofree char *text = json_print(owned);
    cli_show_json(text);
}

static json_t *get(const Export *export, const GString *path, GError **error)
{
    return api_call(export->link.api, &(Call){ "GET", path->str, .patience = CLIENT_PATIENCE },
                    error);
}

/* `place` says where the commit stands: its branch and what it comes after, or that it is on none.
 * Runs with a base are on none, whatever their commit is. */
static bool write_runs(Export *export, const json_t *commit, json_t *place, GError **error)
{
    static const char *const facts[] = { "parent", "time", "depth", "title", "author" };

    const json_t *runs = json_object_get(commit, "runs");
    bool is_on_branch = !json_is_false(json_object_get(place, "history"));
    bool is_new = g_hash_table_add(export->on_branches, g_strdup(json_get_text(commit, "commit")));

    for (size_t i = json_array_size(runs); i-- > 0;) {
        const json_t *listed = json_array_get(runs, i);
        const char *base = json_get_text(listed, "base");
        if (base ? is_on_branch : !is_on_branch && !is_new)
            continue;

        g_autoptr(GString) path = link_path(&export->link, "/results?samples=true");
        api_add_parameter(path, "commit", json_get_text(commit, "commit"));
        api_add_parameter(path, "environment", json_get_text(listed, "environment"));
        api_add_parameter(path, "base", base);

        g_autoptr(json_t) run = get(export, path, error);
        if (!run)
            return false;
        if (json_array_size(json_object_get(run, "rows")) == 0)
            continue;

        for (size_t j = 0; j < G_N_ELEMENTS(facts); j++)
            json_object_set(run, facts[j], json_object_get(commit, facts[j]));
        json_object_update(run, place);
        print_line(g_steal_pointer(&run));
        export->runs++;
    }
    return true;
}

/* For NULL, the runs that are on no branch. */
static bool write_branch(Export *export, const json_t *branch, GError **error)
{
    const char *name = json_get_text(branch, "name");
    g_autoptr(GString) path = link_path(&export->link, "/commits");
    api_add_parameter(path, "branch", branch ? name : "*");

    g_autoptr(json_t) commits = api_list(export->link.api, path->str, "commits", G_MAXSIZE, error);
    g_autoptr(json_t) place =
        branch ? json_pack("{s:s?}", "branch", name) : json_pack("{s:b}", "history", false);

    for (size_t i = json_array_size(commits); i-- > 0;) {
        const json_t *commit = json_array_get(commits, i);
        size_t runs = export->runs;

        if (!write_runs(export, commit, place, error))
            return false;
        if (branch && export->runs > runs)
            json_object_set(place, "after", json_object_get(commit, "commit"));
    }
    return commits;
}

static bool write_settings(const Export *export, GError **error)
{
    g_autoptr(GString) renames_path = link_path(&export->link, "/renames");
    g_autoptr(GString) series_path = link_path(&export->link, "/series");
    g_autoptr(json_t) renames = get(export, renames_path, error);
    g_autoptr(json_t) series =
        renames ? api_list(export->link.api, series_path->str, "series", G_MAXSIZE, error) : NULL;

    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(renames, "renames"), i, item)
        print_line(json_pack("{s:O}", "rename", item));

    json_array_foreach(series, i, item) {
        json_t *threshold = json_object_get(item, "threshold");
        json_t *decides = json_object_get(item, "decides");

        /* Restoring a former name passes on that one's settings. */
        if (!json_is_null(threshold) || !json_is_null(decides) || json_get_text(item, "formerly"))
            print_line(json_pack("{s:O, s:O, s:{s:O, s:O, s:O}}", "benchmark",
                                 json_object_get(item, "benchmark"), "metric",
                                 json_object_get(item, "metric"), "series", "threshold", threshold,
                                 "decides", decides, "better", json_object_get(item, "better")));
    }
    return series;
}

/* Each variant may have its own. */
static json_t *list_environments(const json_t *report)
{
    json_t *names = json_object();
    const json_t *variants = json_object_get(report, "variants");

    for (size_t i = 0; i <= json_array_size(variants); i++) {
        const char *name =
            json_get_text(i ? json_array_get(variants, i - 1) : report, "environment");
        if (name)
            json_object_set_new(names, name, json_null());
    }
    return names;
}

/* Those of a commit have lines of their own. */
static json_t *read_results_of_patch(const Export *export, const json_t *revision,
                                     const json_t *report, GError **error)
{
    g_autoptr(json_t) results = json_array(), environments = list_environments(report);
    g_autofree char *id = json_print(json_object_get(revision, "id"));

    const char *name;
    json_t *unused;
    json_object_foreach(environments, name, unused) {
        g_autoptr(GString) path = link_path(&export->link, "/results?samples=true");
        api_add_parameter(path, "revision", id);
        api_add_parameter(path, "environment", name);

        g_autoptr(GError) cause = NULL;
        json_t *run = get(export, path, &cause);
        if (!run && error_kind(cause) != ERROR_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        json_array_append_new(results, run);
    }
    return g_steal_pointer(&results);
}

static bool write_revision(const Export *export, json_t *revision, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "/revisions/%lld/report", json_get_integer(revision, "id"));

    g_autoptr(json_t) report = NULL, results = NULL;
    if (json_get_text(revision, "verdict") && !(report = get(export, path, error)))
        return false;

    bool is_patch = json_get_text(revision, "tree") && !json_get_text(revision, "head");
    if (is_patch && !(results = read_results_of_patch(export, revision, report, error)))
        return false;

    print_line(
        json_pack("{s:O, s:O?, s:O*}", "revision", revision, "report", report, "results", results));
    return true;
}

static bool write_revisions(const Export *export, GError **error)
{
    g_autoptr(GString) path = link_path(&export->link, "/revisions");
    g_autoptr(json_t) revisions =
        api_list(export->link.api, path->str, "revisions", G_MAXSIZE, error);

    for (size_t i = json_array_size(revisions); i-- > 0;)
        if (!write_revision(export, json_array_get(revisions, i), error))
            return false;
    return revisions;
}

static bool write_all(Export *export, GError **error)
{
    g_autoptr(GString) path = link_path(&export->link, "/branches");
    g_autoptr(json_t) reply = get(export, path, error);
    if (!reply)
        return false;

    size_t i;
    json_t *branch;
    json_array_foreach(json_object_get(reply, "branches"), i, branch)
        if (!write_branch(export, branch, error))
            return false;
    return write_branch(export, NULL, error) && write_settings(export, error) &&
           write_revisions(export, error);
}

int export_command(int argc, char **argv, GError **error)
{
    g_auto(Export) export = { .on_branches =
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
    const GOptionEntry entries[] = { PROJECT_OPTION(export.link), { 0 } };
    g_autoptr(GOptionContext) context = cli_options(
        "> FILE",
        "Prints every commit's results on the server at TARE_SERVER, with their samples, and\n"
        "every revision with its report, as a JSON object on each line.\n"
        "'tare import --from tare FILE' reads the commits' results back.",
        entries);

    if (!cli_parse(context, argc, argv, 0, error) || !link_open(&export.link, false, error) ||
        !write_all(&export, error))
        return EXIT_REFUSED;

    print_line(json_pack("{s:{s:I}}", "end", "runs", (json_int_t) export.runs));
    return EXIT_PASSED;
}
