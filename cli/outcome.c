#include "cli/outcome.h"

#include "cli/ci.h"
#include "cli/find_project.h"
#include "core/hash.h"
#include "core/protocol.h"
#include "core/verdict/verdict.h"

#define POLL_SECONDS 25
#define POLL_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

char *revision_path(const json_t *revision, const char *rest)
{
    return g_strdup_printf("/revisions/%lld%s", json_get_integer(revision, "id"), rest);
}

char *revision_link(const Api *api, const json_t *revision)
{
    json_int_t id = json_get_integer(revision, "id");
    return g_strdup_printf("[Revision %lld in tare](<%s/revisions/%lld>)\n\n", id, api_server(api),
                           id);
}

json_t *outcome_call(Api *api, const Call *call, GError **error)
{
    g_autoptr(json_t) revision = api_call(api, call, error);
    if (revision && !json_get_text(revision, "state"))
        return fail_null(error, ERROR_UNAVAILABLE, "TARE_SERVER is not a tare server");
    return g_steal_pointer(&revision);
}

json_t *outcome_find_latest(Api *api, const char *project, const char *review, GError **error)
{
    g_autoptr(GString) path = project_path(project, "/revisions");
    api_add_parameter(path, "review", review);

    g_autoptr(json_t) found = api_list(api, path->str, "revisions", 1, error);
    if (found && json_array_size(found) == 0)
        return fail_null(error, ERROR_NOT_FOUND, "unknown review '%s'", review);
    return json_incref(json_array_get(found, 0));
}

static bool has_state(const json_t *revision, const char *state)
{
    return g_strcmp0(json_get_text(revision, "state"), state) == 0;
}

static bool are_alike(const json_t *one, const json_t *other, const char *member)
{
    return json_equal(json_object_get(one, member), json_object_get(other, member));
}

static json_t *find_twin(Api *api, const json_t *canceled)
{
    const char *head = json_get_text(canceled, "requested_head");
    if (!hash_is_whole(head))
        return NULL;

    g_autoptr(json_t) latest = outcome_find_latest(api, json_get_text(canceled, "project"),
                                                   json_get_text(canceled, "review"), NULL);
    bool is_upload = has_state(latest, "done") && !json_get_text(latest, "tree");
    bool is_twin = !is_upload && !are_alike(latest, canceled, "id") &&
                   are_alike(latest, canceled, "requested_head") &&
                   are_alike(latest, canceled, "requested_base");
    return is_twin ? g_steal_pointer(&latest) : NULL;
}

static json_t *await_step(Api *api, const json_t *last, bool takes_twin, GError **error)
{
    g_autofree char *query = g_strdup_printf("?after=%lld", json_get_integer(last, "step"));
    g_autofree char *path = revision_path(last, query);

    g_autoptr(json_t) revision =
        outcome_call(api, &(Call){ "GET", path, .wait = POLL_SECONDS }, error);
    json_t *twin = takes_twin && has_state(revision, "canceled") ? find_twin(api, revision) : NULL;
    return twin ? twin : g_steal_pointer(&revision);
}

json_t *outcome_await(Api *api, json_t *revision, bool takes_twin, GError **error)
{
    json_int_t id = json_get_integer(json_incref(revision), "id");
    g_autofree char *shown = NULL;

    while (revision && !state_is_final(json_get_text(revision, "state"))) {
        g_autoptr(json_t) last = revision;
        const char *progress = json_get_text(last, "progress");

        if (g_strcmp0(progress, shown) != 0) {
            cli_progress(progress);
            g_free(shown);
            shown = g_strdup(progress);
        } else {
            g_usleep(POLL_PAUSE); /* A server that is stopping holds no reply. */
        }
        revision = await_step(api, last, takes_twin, error);
    }

    cli_progress(NULL);
    if (!revision)
        g_prefix_error(error, "revision %lld was accepted, but waiting for it failed: ", id);
    return revision;
}

static json_t *fetch_report(Api *api, const json_t *revision, GError **error)
{
    json_int_t id = json_get_integer(revision, "id");
    const char *cause = json_get_text(revision, "error");

    if (has_state(revision, "refused"))
        return fail_null(error, ERROR_INVALID, "%s", cause);
    if (has_state(revision, "canceled"))
        return fail_null(error, ERROR_CANCELED, "revision %lld was canceled: %s", id, cause);
    if (!has_state(revision, "done"))
        return fail_null(error, ERROR_UNAVAILABLE,
                         "revision %lld has no report yet; --wait waits for it", id);

    g_autofree char *path = revision_path(revision, "/report");
    return api_call(api, &(Call){ "GET", .path = path }, error);
}

static bool publish(const Api *api, const json_t *revision, const json_t *report, const char *junit,
                    GError **error)
{
    g_autofree char *markdown = report_render(report, FORMAT_MARKDOWN);
    g_autofree char *link = revision ? revision_link(api, revision) : NULL;
    g_autofree char *summary = g_strconcat(markdown, "\n", link, NULL);
    ci_summarise(summary);

    g_autofree char *xml = junit ? report_render(report, FORMAT_JUNIT) : NULL;
    return !junit || cli_write_output(junit, "we", xml, error);
}

void outcome_tell_failure(const Api *api, const json_t *revision, const char *junit,
                          const GError *cause)
{
    g_autoptr(json_t) unmeasured = report_new_unmeasured(cause->message);
    publish(api, revision, unmeasured, junit, NULL);
}

ExitStatus outcome_tell(Api *api, const json_t *revision, ReportFormat format, const char *junit,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) report = fetch_report(api, revision, &cause);
    if (report) {
        ExitStatus status = cli_print_report(report, format);
        publish(api, revision, report, junit, error);
        return status;
    }

    outcome_tell_failure(api, revision, junit, cause);
    g_propagate_error(error, g_steal_pointer(&cause));
    return EXIT_INCONCLUSIVE;
}
