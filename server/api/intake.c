/* intake.c - take a revision, as a patch or as refs, and queue it.
 *
 * The server has no copy of the repository. Whether the commits exist and the patch applies is for
 * the worker to say.
 */
#include "core/fields.h"
#include "core/labels.h"
#include "core/moment.h"
#include "core/patch/patch.h"
#include "server/api/backlog.h"
#include "server/api/handlers.h"
#include "server/jobs/latecomer.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"

static bool check_moment(const json_t *value, GError **error)
{
    return (json_is_string(value) && moment_parse(json_string_value(value)) > 0) ||
           fail(error, ERROR_INVALID, "must be a date and time, such as 2027-01-02T12:00:00Z");
}

static const Field fields[] = {
    { "review", check_line, NULLABLE },
    { "base", check_ref, NULLABLE },
    { "head", check_ref, NULLABLE },
    { "groups", labels_check, NULLABLE },
    { "former_base", check_object_id, NULLABLE },
    { "pushed_at", check_moment, NULLABLE },
    { 0 },
};

/* Each field may come in the query or in a JSON body. */
static json_t *gather_fields(const Request *request, GError **error)
{
    g_autoptr(json_t) given = request->json ? json_copy(request->json) : json_object();

    for (const Field *field = fields; field->name; field++) {
        const char *parameter = request_parameter(request, field->name);
        const json_t *member = json_object_get(given, field->name);
        if (!parameter)
            continue;

        g_autoptr(json_t) value =
            field->check == labels_check
                ? labels_parse((const char *[]){ parameter, NULL }, "'groups'", error)
                : json_string(parameter);
        if (!value)
            return NULL;
        if (member && !json_is_null(member) && !json_equal(value, member))
            return fail_null(error, ERROR_INVALID, "the query and the body differ on '%s'",
                             field->name);
        json_object_set(given, field->name, value);
    }
    return fields_check(given, fields, error) ? g_steal_pointer(&given) : NULL;
}

/* A time in the future would outrank every later push. */
static gint64 read_push_time(const json_t *given)
{
    const char *text = json_get_text(given, "pushed_at");
    return text ? MIN(moment_parse(text), g_get_real_time()) : 0;
}

static Reply *enqueue(const Request *request, const json_t *given, const Patch *patch)
{
    g_autofree char *random = secret_random(6);
    g_autofree char *generated = g_strconcat("review-", random, NULL);
    g_autofree char *trailer = field_caption(patch ? patch->review : NULL);
    g_autofree char *title = field_caption(patch ? patch->title : NULL);
    const char *named = json_get_text(given, "review");

    Submission submission = {
        .project_id = request->project_id,
        .review = named ? named : (trailer ? trailer : generated),
        .title = title,
        .base = json_get_text(given, "base"),
        .head = json_get_text(given, "head"),
        .target_tip = json_get_text(given, "former_base"),
        .pushed_at = read_push_time(given),
        .groups = json_object_get(given, "groups"),
        .patch = patch ? request->body : NULL,
    };
    gint64 id = queue_submit(request->transaction, &submission);

    return reply_at(reply_json(202, store_read_revision(request->transaction, id)),
                    "/revisions/%" G_GINT64_FORMAT, id);
}

static bool looks_like_json(GBytes *body)
{
    return g_bytes_get_size(body) > 0 && *(const char *)g_bytes_get_data(body, NULL) == '{';
}

Reply *revision_submit(Request *request, GError **error)
{
    g_autoptr(json_t) given = gather_fields(request, error);
    if (!given || !backlog_admit(request, error))
        return NULL;

    const char *review = json_get_text(given, "review"), *head = json_get_text(given, "head");
    if (head) {
        if (!request->json && g_bytes_get_size(request->body) > 0)
            return fail_null(error, ERROR_INVALID, "give either 'head' or a patch, not both");

        g_autofree char *apart = latecomer_key(request->transaction, request->project_id, review,
                                               head, read_push_time(given));
        if (apart)
            json_object_set_new(given, "review", json_string(apart));
        else if (review &&
                 !store_check_head(request->transaction, request->project_id, review, head, error))
            return NULL;
        return enqueue(request, given, NULL);
    }
    if (request->json)
        return fail_null(error, ERROR_INVALID,
                         "'head' is missing; a patch is sent as the body itself, not as JSON");

    g_autoptr(Patch) patch = patch_parse(request->body, error);
    if (!patch && looks_like_json(request->body))
        g_prefix_error(error,
                       "without 'Content-Type: " JSON_TYPE "' the body is read as a patch: ");
    return patch ? enqueue(request, given, patch) : NULL;
}
