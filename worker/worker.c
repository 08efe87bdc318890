#include "worker/worker.h"

#include "core/journal.h"
#include "worker/client/pause.h"
#include "worker/kinds.h"
#include "worker/workshop/environment.h"

#include <malloc.h>

/* A fault may pass, but someone is waiting: only what failed quickly is tried again. */
#define MAX_TRIES 3
#define RETRY_WINDOW (10 * G_TIME_SPAN_SECOND)
#define RETRY_PAUSE (500 * G_TIME_SPAN_MILLISECOND)

#define ROOM_PAUSE G_TIME_SPAN_SECOND
#define MAX_TERMS_IN_VAIN 2 /* After the first. */

static json_t *run_with_retries(Workshop *workshop, Lease *lease, GError **error)
{
    gint64 last_start = g_get_monotonic_time() + RETRY_WINDOW;

    for (int tries = 1, clearings = 0;; tries++) {
        json_t *outcome = job_run(workshop, lease, error);
        if (outcome || error_is_refusal(*error) || error_kind(*error) == ERROR_OUTAGE ||
            tries == MAX_TRIES)
            return outcome;

        bool is_worth_it = room_is_cause(*error)
                               ? clearings++ == 0 && workshop_clear_after(workshop, *error)
                               : g_get_monotonic_time() <= last_start;
        if (!is_worth_it || !pause_unless(lease_canceled(lease), tries * RETRY_PAUSE))
            return NULL;

        g_clear_error(error);
    }
}

static json_t *failed_outcome(const GError *cause)
{
    g_message("%s", cause->message);
    return json_pack("{s:o}", "failure", json_text(cause->message));
}

static bool has_failures(const json_t *outcome)
{
    return !outcome ||
           json_array_size(json_object_get(json_object_get(outcome, "report"), "failures")) > 0;
}

/* NULL if the job was cut short. */
static json_t *reach_outcome(Workshop *workshop, Lease *lease, const Shift *shift)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) outcome = run_with_retries(workshop, lease, &error);

    /* A signal may reach our children too, and their deaths say nothing about the patch. */
    if (*shift->stop || *lease_canceled(lease) || (*shift->drain && has_failures(outcome)))
        return NULL;

    if (outcome)
        return g_steal_pointer(&outcome);
    if (room_is_cause(error) && workshop_make_room(workshop) != ROOM_AMPLE)
        return NULL; /* Something else fills the disk, so another worker may do better. */
    if (error_is_refusal(error))
        return json_pack("{s:o}", "refusal", json_text(error->message));
    if (error_kind(error) == ERROR_OUTAGE)
        return json_pack("{s:o}", "outage", json_text(error->message));
    return failed_outcome(error);
}

/* For as long as the server is away. But if it takes other writes and never this one, as behind a
 * proxy that drops large bodies, the job would keep its lease and never end. */
static bool insist(Lease *lease, const json_t *outcome, GError **error)
{
    g_autoptr(json_t) probe = json_pack("{s:s}", "progress", "sending the report");
    int term = json_get_integer(lease_job(lease), "lease_seconds");

    for (int terms = 0;; terms = lease_put(lease, "progress", probe, 0, NULL) ? terms + 1 : 0) {
        if (lease_put(lease, "outcome", outcome, MAX(term, 1), error))
            return true;
        if (error_kind(*error) != ERROR_UNAVAILABLE || terms == MAX_TERMS_IN_VAIN)
            return false;
        g_clear_error(error);
    }
}

static void send_outcome(Lease *lease, const json_t *outcome, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (insist(lease, outcome, &cause))
        return;
    if (error_kind(cause) == ERROR_CANCELED) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return;
    }

    /* Another attempt would only make the same report. */
    g_prefix_error(&cause, "the server refused the report: ");
    g_autoptr(json_t) instead = failed_outcome(cause);
    lease_put(lease, "outcome", instead, FOR_EVER, error);
}

static const char *describe(const json_t *outcome)
{
    const json_t *report = json_object_get(outcome, "report");
    if (report)
        return json_get_text(report, "verdict");
    if (json_object_get(outcome, "refusal"))
        return "refused";
    if (json_object_get(outcome, "failure"))
        return "failed";
    if (json_object_get(outcome, "outage"))
        return json_get_text(outcome, "outage");
    if (json_object_get(outcome, "plan"))
        return "handed back in parts";
    return outcome ? "done" : "cut short";
}

static void log_job(const json_t *job, const char *news)
{
    static const char *const members[] = { "job", "kind", "project", "revision" };

    json_t *fields = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(fields, members[i], json_object_get(job, members[i]));
    journal_write(G_LOG_LEVEL_MESSAGE, news, fields);
}

static void see_through(Workshop *workshop, Lease *lease, const Shift *shift)
{
    log_job(lease_job(lease), "started");

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) outcome = reach_outcome(workshop, lease, shift);
    if (outcome)
        send_outcome(lease, outcome, &error);

    log_job(lease_job(lease), error ? error->message : describe(outcome));
}

/* If this fails, the server notices within a minute. */
static void take_leave(Api *api, const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    g_autofree char *path = g_strconcat("/workers/", escaped, NULL);
    g_autoptr(GBytes) reply = api_fetch(api, &(Call){ "DELETE", .path = path }, NULL);
}

/* With a full disk it would only turn the whole queue inconclusive. */
static bool await_room(const Workshop *workshop, const Shift *shift)
{
    for (bool has_said = false; workshop_make_room(workshop) != ROOM_AMPLE; has_said = true) {
        if (!has_said)
            g_message("the disk of %s is full; taking no job until there is room", workshop->cache);
        if (!pause_unless(shift->drain, ROOM_PAUSE))
            return false;
    }
    return true;
}

bool worker_run(Workshop *workshop, const Shift *shift, GError **error)
{
    g_autoptr(Api) api = api_new(&shift->endpoint, shift->stop, error);
    if (!api)
        return false;

    g_autofree char *environments = NULL;
    while (!*shift->drain && await_room(workshop, shift)) {
        if (!environments)
            environments = environment_list(&workshop->sandbox, workshop->engine);

        g_autoptr(GError) cause = NULL;
        Lease *lease = lease_wait(api, shift, environments, &cause);

        if (lease) {
            see_through(workshop, lease, shift);

            /* The system may have been upgraded. No review waits on a look after such a job. */
            if (!json_get_integer(lease_job(lease), "revision"))
                g_clear_pointer(&environments, g_free);
            lease_free(lease);
            malloc_trim(0);
        } else if (error_kind(cause) != ERROR_CANCELED && error_kind(cause) != ERROR_CONFLICT) {
            /* A conflict is a job that was canceled on its way here. */
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }

    take_leave(api, shift->name);
    return true;
}
