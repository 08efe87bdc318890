/* leases.c - the worker's side of the API.
 *
 * The worker makes up the lease's name, so that every request here can be sent twice: even the one
 * that takes a job, if its reply was lost.
 */
#include "core/fields.h"
#include "core/labels.h"
#include "core/text.h"
#include "server/api/handlers.h"
#include "server/history/follow.h"
#include "server/jobs/outage.h"
#include "server/reviews/reviews.h"
#include "server/store/fleet.h"
#include "server/store/results.h"

#include <string.h>

#define MAX_ERROR_LENGTH 10000

static Job find_job(const Request *request)
{
    return queue_find(request->transaction, &request->token, request_capture(request, "lease"));
}

static bool check_running(Job job, GError **error)
{
    if (job.state == JOB_RUNNING)
        return true;
    if (job.state == JOB_NONE)
        return fail(error, ERROR_CONFLICT, "the lease is lost");
    return fail(error, ERROR_CONFLICT,
                job.state == JOB_CANCELED ? "the job was canceled" : "the job has ended");
}

static Reply *describe(const Request *request, Job job)
{
    const Service *service = request->service;
    json_t *description = queue_describe(request->transaction, job);
    json_object_set_new(description, "lease_seconds", json_integer(service->lease_seconds));

    /* A worker of one project must learn nothing of the others. */
    if (!request->token.project_id)
        json_object_set_new(description, "private_paths",
                            store_list_private_paths(request->transaction, job.project_id));

    /* Damaged credentials fail this job's fetch. An error here would block the whole queue. */
    json_t *own = vault_unseal_json(service->vault, json_get_text(description, "credentials"));
    json_object_set_new(description, "credentials",
                        own ? own
                            : reviews_git_credentials(request->transaction, service->vault,
                                                      job.project_id,
                                                      json_get_text(description, "repository")));
    return reply_json(200, description);
}

static Reply *take(Request *request, const Worker *worker, const char *lease, GError **error)
{
    int seconds = request->service->lease_seconds;
    fleet_note_worker(request->transaction, worker);

    Job job = queue_take(request->transaction, worker, lease, seconds);
    if (job.state == JOB_NONE && (job = find_job(request)).state == JOB_RUNNING)
        queue_renew(request->transaction, job, seconds);
    if (job.state != JOB_NONE)
        return check_running(job, error) ? describe(request, job) : NULL;

    /* Of those who could take the same jobs, one is enough to wake. */
    g_autofree char *labels = labels_print(worker->offer);
    return reply_for_now(reply_empty(), TOPIC_QUEUE IN_LINE "%" G_GINT64_FORMAT " %s",
                         request->token.project_id, labels);
}

static json_t *read_labels(const Request *request, const char *name, GError **error)
{
    g_autofree char *quoted = g_strdup_printf("'%s'", name);
    return labels_parse((const char *[]){ request_parameter(request, name), NULL }, quoted, error);
}

Reply *lease_take(Request *request, GError **error)
{
    const char *lease = request_capture(request, "lease");
    if (!g_uuid_string_is_valid(lease))
        return fail_null(error, ERROR_INVALID, "a lease's name is a random UUID");

    const char *name = request_parameter(request, "worker");
    if (name && !worker_name_is_valid(name))
        return fail_null(error, ERROR_INVALID, "'worker' must be " WORKER_NAME_RULE);

    g_autoptr(json_t) labels = read_labels(request, "labels", error);
    g_autoptr(json_t) environments = labels ? read_labels(request, "environments", error) : NULL;
    if (!environments)
        return NULL;

    g_autoptr(json_t) offer = labels_join(labels, environments);
    return take(request, &(Worker){ &request->token, name ? name : "unnamed", labels, offer },
                lease, error);
}

Reply *lease_renew(Request *request, GError **error)
{
    Job job = find_job(request);
    if (!check_running(job, error))
        return NULL;

    fleet_note_renewal(request->transaction, job,
                       g_strcmp0(request_parameter(request, "draining"), "true") == 0);
    queue_renew(request->transaction, job, request->service->lease_seconds);
    return reply_for_now(reply_empty(), TOPIC_JOB, job.id);
}

Reply *lease_give_back(Request *request, GError **error G_GNUC_UNUSED)
{
    Job job = find_job(request);
    if (job.state == JOB_RUNNING)
        queue_give_back(request->transaction, job);
    return reply_empty();
}

Reply *lease_show_patch(Request *request, GError **error)
{
    Job job = find_job(request);
    request->revision_id = job.revision_id;
    return check_running(job, error) ? patch_show(request, error) : NULL;
}

Reply *lease_set_sides(Request *request, GError **error)
{
    static const Field fields[] = {
        { "base_commit", check_object_id, REQUIRED }, { "base_tree", check_object_id, REQUIRED },
        { "head_commit", check_object_id, NULLABLE }, { "head_tree", check_object_id, REQUIRED },
        { "title", check_string, NULLABLE },          { 0 },
    };

    Job job = find_job(request);
    const json_t *sides = request->json;
    if (!check_running(job, error) || !fields_check(sides, fields, error))
        return NULL;

    const char *base = json_get_text(sides, "base_commit");
    const char *head = json_get_text(sides, "head_commit");
    const char *tree = json_get_text(sides, "head_tree");
    g_autofree char *title = field_caption(json_get_text(sides, "title"));

    if (job.revision_id)
        store_set_sides(request->transaction, job.revision_id, base, head, tree, title);
    store_add_commit(request->transaction, job.project_id, base, json_get_text(sides, "base_tree"));
    store_note_reached(request->transaction, job.project_id);
    history_note_push(request->transaction, job.project_id);
    if (head)
        store_add_commit(request->transaction, job.project_id, head, tree);
    return reply_empty();
}

Reply *lease_set_progress(Request *request, GError **error)
{
    static const Field fields[] = { { "progress", check_string, REQUIRED }, { 0 } };

    Job job = find_job(request);
    if (!check_running(job, error) || !fields_check(request->json, fields, error))
        return NULL;

    g_autofree char *progress = field_caption(json_get_text(request->json, "progress"));
    queue_set_progress(request->transaction, job, progress);
    return reply_empty();
}

Reply *lease_find_result(Request *request, GError **error)
{
    Job job = find_job(request);
    if (!check_running(job, error))
        return NULL;

    GBytes *result =
        store_find_result(request->transaction, job.project_id, request_capture(request, "key"));
    return result ? reply_bytes(JSON_TYPE, result)
                  : fail_null(error, ERROR_NOT_FOUND, "no reusable result has that key");
}

static bool check_samples(const json_t *value, GError **error)
{
    bool is_valid = json_is_object(value);

    const char *metric;
    json_t *samples;
    json_object_foreach((json_t *)value, metric, samples) {
        is_valid = is_valid && json_is_array(samples);
        for (size_t i = 0; is_valid && i < json_array_size(samples); i++)
            is_valid = json_is_number(json_array_get(samples, i));
    }
    return is_valid || fail(error, ERROR_INVALID, "must give each metric a list of numbers");
}

static bool check_cases(const json_t *value, GError **error)
{
    const char *name;
    json_t *samples;
    json_object_foreach((json_t *)value, name, samples)
        if (!check_samples(samples, error))
            return false;
    return json_is_object(value) || fail(error, ERROR_INVALID, "must give each case its samples");
}

Reply *lease_keep_result(Request *request, GError **error)
{
    static const Field fields[] = {
        { "key", check_line, REQUIRED },         { "tree", check_object_id, REQUIRED },
        { "environment", check_line, REQUIRED }, { "benchmark", check_string, REQUIRED },
        { "reusable", check_flag, REQUIRED },    { "samples", check_samples, REQUIRED },
        { "cases", check_cases, OPTIONAL },      { 0 },
    };

    /* What a canceled job had finished is as good as any other result. */
    Job job = find_job(request);
    if ((job.state != JOB_CANCELED && !check_running(job, error)) ||
        !fields_check_known(request->json, fields, error))
        return NULL;
    if (!g_str_equal(json_get_text(request->json, "key"), request_capture(request, "key")))
        return fail_null(error, ERROR_INVALID, "the path and the body differ on 'key'");

    store_keep_result(request->transaction, job.project_id, request->json);
    return reply_empty();
}

static bool end_in_failure(const Request *request, Job job, const char *name, GError **error)
{
    const Field fields[] = { { name, check_string, REQUIRED }, { 0 } };
    if (json_object_size(request->json) != 1)
        return fail(error, ERROR_INVALID, "give either a report or a '%s'", name);
    if (!fields_check(request->json, fields, error))
        return false;

    g_autofree char *printable = text_printable(json_get_text(request->json, name));
    g_autofree char *reason = text_shorten(printable, MAX_ERROR_LENGTH);
    if (g_str_equal(name, "outage"))
        outage_wait(request->transaction, job, reason, request->service->outage_seconds);
    else
        queue_fail(request->transaction, job, reason, g_str_equal(name, "refusal"));
    return true;
}

static bool end(const Request *request, Job job, GError **error)
{
    if (json_object_get(request->json, "refusal"))
        return end_in_failure(request, job, "refusal", error);
    if (json_object_get(request->json, "failure"))
        return end_in_failure(request, job, "failure", error);
    if (json_object_get(request->json, "outage"))
        return end_in_failure(request, job, "outage", error);
    return queue_finish(request->transaction, job, request->json, error);
}

Reply *lease_end(Request *request, GError **error)
{
    Job job = find_job(request);
    if (job.state == JOB_ENDED)
        return reply_empty();
    return check_running(job, error) && end(request, job, error) ? reply_empty() : NULL;
}
