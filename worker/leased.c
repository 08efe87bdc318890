#include "worker/leased.h"

#include "worker/leased_log.h"
#include "worker/leased_parts.h"

/* A result only saves work, so it is worth a restart of the server but no more. */
#define RESULT_PATIENCE 60

/* For a repository that says nothing. The queue behind this job waits too. */
#define FETCH_PATIENCE 30

static json_t *find_result(void *lease, const char *key)
{
    g_autofree char *part = g_strconcat("results/", key, NULL);
    g_autoptr(GBytes) result = lease_get(lease, part, RESULT_PATIENCE, NULL);
    return result ? json_parse_bytes(result, NULL) : NULL;
}

static void keep_result(void *lease, json_t *result)
{
    g_autofree char *part = g_strconcat("results/", json_get_text(result, "key"), NULL);

    g_autoptr(GError) error = NULL;
    if (!lease_put(lease, part, result, RESULT_PATIENCE, &error) &&
        error_kind(error) != ERROR_CANCELED)
        g_message("cannot store a result: %s", error->message);
}

static void show_progress(void *lease, const char *step)
{
    g_autoptr(json_t) body = json_pack("{s:o}", "progress", json_text(step));
    lease_put(lease, "progress", body, 0, NULL);
}

Client leased_client(Lease *lease)
{
    return (Client){ find_result, keep_result, show_progress, lease };
}

char *leased_project(const Lease *lease)
{
    /* A project that moves to another repository starts afresh. */
    const json_t *job = lease_job(lease);
    return g_strconcat(json_get_text(job, "project_identity"), " ",
                       json_get_text(job, "repository"), NULL);
}

const char **leased_trusted_branches(const Lease *lease)
{
    const json_t *branches = json_object_get(lease_job(lease), "trusted_branches");

    const char **names = g_new0(const char *, json_array_size(branches) + 1);
    for (size_t i = 0; i < json_array_size(branches); i++)
        names[i] = json_string_value(json_array_get(branches, i));
    return names;
}

Source *leased_open_source(const Workshop *workshop, const Lease *lease, GError **error)
{
    const json_t *job = lease_job(lease);
    const json_t *credentials = json_object_get(job, "credentials");
    Remote remote = {
        .url = json_get_text(job, "repository"),
        .username = json_get_text(credentials, "username"),
        .password = json_get_text(credentials, "password"),
        .canceled = lease_canceled(lease),
        .patience = FETCH_PATIENCE,
        .was_reached =
            g_strcmp0(json_get_text(job, "reached"), json_get_text(job, "repository")) == 0,
        .private_paths = json_object_get(job, "private_paths"),
    };

    g_autofree char *project = leased_project(lease);
    g_autofree char *mirror = workshop_mirror_folder(workshop, project);
    return source_open_mirror(mirror, &remote, error);
}

bool leased_send_sides(Lease *lease, const Sides *sides, GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{s:s, s:s, s:s?, s:s, s:o}", "base_commit", sides->base_commit, "base_tree",
                  sides->base_tree, "head_commit", sides->head_commit, "head_tree",
                  sides->head_tree, "title", json_text(sides->title));
    return lease_put(lease, "sides", body, FOR_EVER, error);
}

static Sides *find_sides(Lease *lease, Source *source, GError **error)
{
    const json_t *job = lease_job(lease);
    const char *head = json_get_text(job, "head");

    g_autoptr(GBytes) patch = NULL;
    if (!head && !(patch = lease_get(lease, "patch", FOR_EVER, error)))
        return NULL;

    const char *ref = json_get_text(job, "ref");
    if (ref && head && !source_fetch_announced(source, ref, head, error))
        return NULL;

    g_autofree const char **trusted = leased_trusted_branches(lease);
    RevisionSpec spec = {
        .base = json_get_text(job, "base"),
        .head = head,
        .patch = patch,
        .trusted_branches = trusted,
        .former_base = json_get_text(json_object_get(job, "details"), "target_tip"),
    };

    const json_t *stack = json_object_get(job, "stack");
    g_autofree char *stacked = NULL;
    if (json_is_object(stack) &&
        !(spec.base = stacked = source_find_stacked_base(source, &spec, stack, error)))
        return NULL;

    const json_t *planned = json_object_get(json_object_get(job, "details"), "sides");
    if (planned)
        return leased_find_planned_sides(source, &spec, planned, error);

    g_autoptr(Sides) sides = source_resolve(source, &spec, error);
    return sides && leased_send_sides(lease, sides, error) ? g_steal_pointer(&sides) : NULL;
}

json_t *weigh_leased(Workshop *workshop, Lease *lease, GError **error)
{
    const json_t *job = lease_job(lease);
    g_autofree char *project = leased_project(lease);
    g_autoptr(Source) source = leased_open_source(workshop, lease, error);
    g_autoptr(Sides) sides = source ? find_sides(lease, source, error) : NULL;
    if (!sides)
        return NULL;

    g_autoptr(LeasedLog) log = leased_log_start(lease);
    Weighing weighing = {
        .project = project,
        .review = json_get_text(job, "review"),
        .source = source,
        .sides = sides,
        .project_recipe = json_get_text(job, "recipe"),
        .is_approved = json_get_flag(job, "approved"),
        .canceled = lease_canceled(lease),
        .client = leased_client(lease),
        .transcript = log->transcript,
    };
    return leased_weigh_or_plan(workshop, lease, &weighing, error);
}
