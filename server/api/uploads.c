/* uploads.c - take another tool's result file, for a branch's history or for a review. */
#include "core/fields.h"
#include "core/moment.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/history/follow.h"
#include "server/history/uploaded.h"
#include "server/store/branches.h"
#include "server/store/following.h"
#include "server/store/results.h"

#define DEFAULT_ENVIRONMENT "imported"

typedef struct {
    char *hash, *parent, *base, *after, *title, *author;
    const char *environment, *branch, *review;
    gint64 time, depth;
    bool replaces, joins_history;
    Results *results;
} Upload;

static void upload_free(void *data)
{
    Upload *upload = data;
    g_free(upload->hash);
    g_free(upload->parent);
    g_free(upload->base);
    g_free(upload->after);
    g_free(upload->title);
    g_free(upload->author);
    g_clear_pointer(&upload->results, results_free);
    g_free(upload);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Upload, upload_free)

static bool read_hash(const Request *request, const char *name, char **hash, GError **error)
{
    const char *digits = request_parameter(request, name);
    return !digits || (*hash = lookup_read_hash(digits, name, error));
}

static bool read_line(const Request *request, const char *name, const char **line, GError **error)
{
    const char *text = request_parameter(request, name);
    g_autoptr(json_t) value = json_text(text);
    *line = text ? text : *line;
    return !text || check_line(value, NULL) ||
           fail_parameter(error, "'%s' must be one line of 1 to 255 characters", name);
}

static bool read_time(const Request *request, gint64 *seconds, GError **error)
{
    const char *text = request_parameter(request, "time");
    if (!text || g_ascii_string_to_signed(text, 10, 0, LAST_SECOND, seconds, NULL))
        return true;

    *seconds = moment_parse(text) / G_USEC_PER_SEC;
    return *seconds ||
           fail_parameter(error, "'time' must be seconds since 1970, or like 2027-01-31T12:00:00Z");
}

static bool read_parameters(const Request *request, Upload *upload, GError **error)
{
    upload->title = field_caption(request_parameter(request, "title"));
    upload->author = field_caption(request_parameter(request, "author"));

    return (upload->hash =
                lookup_read_hash(request_parameter(request, "commit"), "commit", error)) &&
           read_hash(request, "parent", &upload->parent, error) &&
           read_hash(request, "base", &upload->base, error) &&
           read_hash(request, "after", &upload->after, error) &&
           read_line(request, "environment", &upload->environment, error) &&
           read_line(request, "branch", &upload->branch, error) &&
           read_line(request, "review", &upload->review, error) &&
           read_time(request, &upload->time, error) &&
           request_integer(request, "depth", 1, &upload->depth, error) &&
           lookup_flag(request, "replace", &upload->replaces, error) &&
           lookup_flag(request, "history", &upload->joins_history, error);
}

static bool check_purpose(const Upload *upload, GError **error)
{
    if (upload->review ? !upload->base : upload->base && upload->joins_history)
        return fail_parameter(error, "'review' and 'base' go together");
    if (upload->review && (g_str_has_prefix(upload->base, upload->hash) ||
                           g_str_has_prefix(upload->hash, upload->base)))
        return fail(error, ERROR_INVALID,
                    "the commit is its own base, so the review would always look unchanged");
    return true;
}

static bool check_environment(const Request *request, const Upload *upload, GError **error)
{
    if (g_str_equal(upload->environment, "*") ||
        store_find_measured_environment(request->transaction, request->project_id,
                                        upload->environment))
        return fail(error, ERROR_INVALID,
                    "uploads cannot join the environment '%s'; give it another name",
                    upload->environment);
    return true;
}

static bool read_results(const Request *request, Upload *upload, GError **error)
{
    const char *name = request_parameter(request, "from");
    if (!name)
        return fail_parameter(error, "'from' is missing: name the file's format");

    size_t size = 0;
    const char *bytes = request->body ? g_bytes_get_data(request->body, &size) : NULL;
    const ResultFormat *format = format_find(name, error);
    return format && (upload->results = format_parse(format, bytes, size, error));
}

static void *read_upload(const Request *request, GError **error)
{
    g_autoptr(Upload) upload = g_new(Upload, 1);
    *upload = (Upload){ .environment = DEFAULT_ENVIRONMENT, .joins_history = true };

    bool is_read = read_parameters(request, upload, error) && check_purpose(upload, error) &&
                   read_results(request, upload, error);
    return is_read ? g_steal_pointer(&upload) : NULL;
}

const Preparation upload_preparation = { read_upload, upload_free };

/* Notes the commit, under its whole hash if that is known. */
static bool open_commit(const Request *request, CommitFacts facts, Commit *commit, GError **error)
{
    Commit known = store_find_commit(request->transaction, request->project_id, facts.hash);
    if (known.is_ambiguous)
        return fail(error, ERROR_INVALID, "more than one commit starts with %s", facts.hash);
    if (g_str_has_prefix(known.hash, facts.hash))
        facts.hash = known.hash;

    store_note_commit(request->transaction, request->project_id, &facts);
    *commit = store_find_commit(request->transaction, request->project_id, facts.hash);
    return true;
}

static void place(const Request *request, const Upload *upload, const Commit *commit)
{
    Transaction *transaction = request->transaction;
    gint64 project = request->project_id;
    gint64 branch = store_open_branch(transaction, project, upload->branch);
    gint64 after = upload->after ? store_find_commit(transaction, project, upload->after).id : 0;
    if (!store_place_upload(transaction, branch, commit->id, after))
        return;

    /* A worker can tell its true place, unless the repository is out of their reach. */
    g_autoptr(json_t) following = store_read_following(transaction, project);
    if (!json_get_text(following, "error"))
        history_note_push(transaction, project);
}

static json_t *summarize(const Upload *upload, const Commit *commit)
{
    json_t *failed = json_array();
    for (guint i = 0; i < upload->results->failed->len; i++)
        json_array_append_new(failed, json_text(upload->results->failed->pdata[i]));

    return json_pack("{s:s, s:s, s:i, s:o, s:n, s:n}", "commit", commit->hash, "environment",
                     upload->environment, "values", (int)upload->results->measurements->len,
                     "failed", failed, "revision", "verdict");
}

Reply *results_upload(Request *request, GError **error)
{
    const Upload *upload = request->prepared;
    if (!check_environment(request, upload, error))
        return NULL;

    Commit commit, base = { 0 };
    CommitFacts facts = { upload->hash,   NULL,         upload->parent, upload->title,
                          upload->author, upload->time, upload->depth };
    if (!open_commit(request, facts, &commit, error) ||
        (upload->base &&
         !open_commit(request, (CommitFacts){ .hash = upload->base }, &base, error)))
        return NULL;

    /* A review's CI job measures the merge with its base, and not the commit that it names. */
    if (upload->base)
        commit.base_id = base.id;
    else if (!upload->joins_history)
        commit.base_id = commit.id;
    else
        place(request, upload, &commit);

    Destination destination = { request->project_id, commit.id, commit.base_id,
                                upload->environment };
    store_keep_upload(request->transaction, destination, upload->results, upload->replaces);

    g_autoptr(json_t) summary = summarize(upload, &commit);
    UploadedReview review = { request->project_id, upload->review, upload->title, base, commit };
    if (upload->review &&
        json_object_update_new(summary, uploaded_revise(request->transaction, &review, error)) < 0)
        return NULL;

    uploaded_reconsider(request->transaction, request->project_id, &commit);
    return reply_json(201, g_steal_pointer(&summary));
}
