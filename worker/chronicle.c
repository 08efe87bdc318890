#include "worker/chronicle.h"

#include "core/labels.h"
#include "core/recipe/recipe.h"
#include "core/strings.h"
#include "worker/leased.h"
#include "worker/parts.h"
#include "worker/source/lineage.h"

static json_t *read_recipe(Source *source, const char *tree)
{
    g_autoptr(GBytes) file = source_read_file(source, tree, RECIPE_FILE, RECIPE_MAX_SIZE, NULL);
    if (!file || g_bytes_get_size(file) == 0)
        return NULL;

    g_autofree char *text = g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    return json_text(text);
}

static json_t *list_followed(const json_t *job, const char *default_branch)
{
    json_t *named = json_object_get(json_object_get(job, "details"), "branches");
    if (json_is_array(named))
        return json_incref(named);

    json_t *names = json_array();
    if (default_branch)
        json_array_append_new(names, json_text(default_branch));
    json_array_extend(names, json_object_get(job, "trusted_branches"));
    return names;
}

/* The server files a default branch whose name it does not know under "". */
static const json_t *list_for(const json_t *job, const char *list, const char *name,
                              bool is_default)
{
    const json_t *lists = json_object_get(json_object_get(job, "details"), list);
    const json_t *own = json_object_get(lists, name);
    return own || !is_default ? own : json_object_get(lists, "");
}

/* A branch that does not exist, or does no longer, keeps the history that it has. */
static bool follow(Source *source, const json_t *job, const char *name, json_t *outcome,
                   GError **error)
{
    bool is_default = g_strcmp0(name, source_default_branch(source)) == 0;
    g_autoptr(GError) cause = NULL;
    json_t *branch =
        source_follow_branch(source, name, list_for(job, "landmarks", name, is_default),
                             list_for(job, "unconfirmed", name, is_default), &cause);
    if (!branch && error_kind(cause) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!branch)
        return true;

    g_autoptr(json_t) recipe = read_recipe(source, json_get_text(branch, "tree"));
    json_object_set_new(branch, "has_recipe", json_boolean(recipe || json_get_text(job, "recipe")));
    json_array_append_new(json_object_get(outcome, "branches"), branch);
    return true;
}

static json_t *read_rules(Source *source)
{
    const char *name = source_default_branch(source);
    g_autoptr(Sides) tip =
        name ? source_resolve(source, &(RevisionSpec){ .base = name, .head = name }, NULL) : NULL;
    return tip ? read_recipe(source, tip->head_tree) : NULL;
}

json_t *follow_leased(Workshop *workshop, Lease *lease, GError **error)
{
    g_autoptr(Source) source = leased_open_source(workshop, lease, error);
    if (!source)
        return NULL;

    const char *default_branch = source_default_branch(source);
    g_autoptr(json_t) names = list_followed(lease_job(lease), default_branch);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(json_t) outcome =
        json_pack("{s:o, s:o?, s:[]}", "default_branch", json_text(default_branch), "rules",
                  read_rules(source), "branches");

    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        name = string_without_prefix(name, "refs/heads/");
        if (g_hash_table_add(seen, (char *)name) &&
            !follow(source, lease_job(lease), name, outcome, error))
            return NULL;
    }
    return g_steal_pointer(&outcome);
}

static void add_to_outcome(json_t *outcome, const json_t *part, const json_t *report)
{
    if (json_get_flag(report, "has_results"))
        json_object_set_new(outcome, "measured", json_true());

    const json_t *failure = json_array_get(json_object_get(report, "failures"), 0);
    if (!failure || json_get_text(outcome, "problem"))
        return;

    const char *variant = json_get_text(part, "variant"), *log = json_get_text(failure, "log");
    g_autoptr(GString) problem = g_string_new(NULL);
    if (variant)
        g_string_printf(problem, "in the variant '%s', ", variant);
    g_string_append(problem, json_get_text(failure, "reason"));
    if (log && *log)
        g_string_append_printf(problem, "\n\n%s", log);
    json_object_set_new(outcome, "problem", json_text(problem->str));
}

static void add_once(json_t *list, json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return;
    json_array_append(list, item);
}

/* The first worker measures the variants that it fits, and names the labels of the others. A later
 * job is for one such set of labels. */
static json_t *measure_parts(Workshop *workshop, const Lease *lease, Weighing *weighing,
                             GError **error)
{
    const json_t *details = json_object_get(lease_job(lease), "details");
    const json_t *assigned = json_array_get(json_object_get(details, "elsewhere"), 0);
    g_autoptr(json_t) outcome = json_pack("{sb sn s[]}", "measured", false, "problem", "elsewhere");
    g_autoptr(json_t) plan = parts_plan(weighing, NULL, error);

    for (size_t i = 0; i < json_array_size(plan); i++) {
        weighing->part = json_array_get(plan, i);
        json_t *labels = json_object_get(weighing->part, "labels");
        if (assigned ? !json_equal(labels, assigned)
                     : !labels_include(lease_labels(lease), labels)) {
            add_once(json_object_get(outcome, "elsewhere"), labels);
            continue;
        }

        g_autoptr(json_t) report = weigh(workshop, weighing, error);
        if (!report)
            return NULL;
        add_to_outcome(outcome, weighing->part, report);
    }
    return plan ? g_steal_pointer(&outcome) : NULL;
}

json_t *measure_leased(Workshop *workshop, Lease *lease, GError **error)
{
    const json_t *job = lease_job(lease), *details = json_object_get(job, "details");
    const char *commit = json_get_text(details, "commit");

    g_autofree char *project = leased_project(lease);
    g_autofree const char **trusted = leased_trusted_branches(lease);
    g_autoptr(Source) source = leased_open_source(workshop, lease, error);
    RevisionSpec spec = { .base = commit, .head = commit, .trusted_branches = trusted };
    g_autoptr(Sides) sides = source ? source_resolve(source, &spec, error) : NULL;
    if (!sides)
        return NULL;

    /* The server knows no tree for a commit that is on no followed branch. */
    if (json_get_flag(details, "wants_sides") && !leased_send_sides(lease, sides, error))
        return NULL;

    Weighing weighing = {
        .project = project,
        .source = source,
        .sides = sides,
        .project_recipe = json_get_text(job, "recipe"),
        .is_approved = true, /* An administrator had its branch followed. */
        .is_one_sided = true,
        .only_environment = json_get_text(details, "environment"),
        .canceled = lease_canceled(lease),
        .client = leased_client(lease),
    };
    return measure_parts(workshop, lease, &weighing, error);
}
