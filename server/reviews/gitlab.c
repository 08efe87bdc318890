/* gitlab.c - GitLab. */
#include "server/reviews/events.h"
#include "server/reviews/pulls.h"

#include <string.h>

#define DEVELOPER 30

static bool verify(const Request *request, const char *secret)
{
    return event_has_secret(request_header(request, "X-Gitlab-Token"), secret) ||
           event_has_standard_signature(request, secret);
}

static bool is_kind(const Request *request, const json_t *event, const char *kind,
                    const char *header)
{
    return dig_is(event, "object_kind", kind) ||
           g_strcmp0(request_header(request, "X-Gitlab-Event"), header) == 0;
}

static Hint read_event(const Request *request, const json_t *event, const char *repository,
                       GStringChunk *strings)
{
    if (event_names_another(event, "project/path_with_namespace", repository))
        return (Hint){ 0 };

    if (is_kind(request, event, "merge_request", "Merge Request Hook"))
        return (Hint){ .review = event_key(strings, "", dig(event, "object_attributes/iid")) };
    if (is_kind(request, event, "note", "Note Hook") &&
        event_may_hold_command(dig_text(event, "object_attributes/note")))
        return (Hint){ .review = event_key(strings, "", dig(event, "merge_request/iid")) };
    return (Hint){ .is_push = is_kind(request, event, "push", "Push Hook") };
}

static bool open_site(Site *site, GError **error G_GNUC_UNUSED)
{
    site->api = site_format(site, "%s/api/v4", site->url);
    site->home = site_format(site, "/projects/%s", site_escape(site, site->repository));
    site->authorization =
        site_format(site, "PRIVATE-TOKEN: %s", json_get_text(site->secrets, "token"));
    return true;
}

static Person person_of(Site *site, const json_t *user)
{
    return (Person){ event_key(site->strings, "", dig(user, "id")),
                     json_get_text(user, "username") };
}

static bool identify(Site *site, Person *account, GError **error)
{
    const json_t *user = site_get(site, "/user", error);
    *account = person_of(site, user);
    return user;
}

static bool may_write(Site *site, Person *person, bool *may, GError **error)
{
    const json_t *member = site_get(site, site_format(site, "~/members/all/%s", person->id), error);
    *may = json_get_integer(member, "access_level") >= DEVELOPER;
    return member || site_forgive(site, 404, error);
}

static bool check_rights(Site *site, GError **error)
{
    bool may;
    Person account = { .id = json_get_text(site->memory, "account") };
    if (!site_get(site, "~", error) || !may_write(site, &account, &may, error))
        return false;
    if (!may)
        return fail(error, ERROR_FORBIDDEN, "%s needs the Developer role in %s, to post statuses",
                    json_get_text(site->memory, "account_name"), site->repository);

    const json_t *scopes = dig(site_get(site, "/personal_access_tokens/self", NULL), "scopes");
    return !scopes || json_list_has(scopes, "api") ||
           fail(error, ERROR_FORBIDDEN, "the token needs the scope 'api'");
}

static bool add_webhook(Site *site, const char *url, const char *secret, GError **error)
{
    return replace_webhook(site, "url",
                           json_pack("{s:s, s:s, s:b, s:b, s:b, s:b}", "url", url, "token", secret,
                                     "push_events", true, "merge_requests_events", true,
                                     "note_events", true, "enable_ssl_verification", true),
                           error);
}

static json_t *git_credentials(const Site *site)
{
    return json_pack("{s:s, s:O}", "username", "oauth2", "password", dig(site->secrets, "token"));
}

static bool list_changed(Site *site, gint64 since, GPtrArray *keys, GError **error)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(since);
    const char *path =
        site_format(site, "~/merge_requests?order_by=updated_at&per_page=100&updated_after=%s",
                    site_keep(site, g_date_time_format_iso8601(time)));
    const json_t *requests = site_list(site, path, 0, error);

    for (size_t i = json_array_size(requests); i-- > 0;)
        g_ptr_array_add(
            keys, (void *)event_key(site->strings, "", dig(json_array_get(requests, i), "iid")));
    return requests;
}

static const char *find_landed_commit(const json_t *request)
{
    const char *merge = json_get_text(request, "merge_commit_sha");
    const char *squash = json_get_text(request, "squash_commit_sha");
    return merge ? merge : squash ? squash : json_get_text(request, "sha");
}

static const json_t *get_request(Site *site, const char *key, GError **error)
{
    return site_get(site, site_format(site, "~/merge_requests/%s", key), error);
}

static const char *ref_of(Site *site, const char *key)
{
    return site_format(site, "refs/merge-requests/%s/head", key);
}

static bool read_review(Site *site, const char *key, Review *review, GError **error)
{
    const json_t *request = get_request(site, key, error);
    const char *target = json_get_text(request, "target_branch");
    bool has_ended = dig_is(request, "state", "merged") || dig_is(request, "state", "closed");
    gint64 source = json_get_integer(request, "source_project_id");
    bool is_fork = source != json_get_integer(request, "target_project_id");

    *review = (Review){
        .key = key,
        .title = json_get_text(request, "title"),
        .url = json_get_text(request, "web_url"),
        .state = has_ended ? json_get_text(request, "state") : "open",
        .landed_commit = find_landed_commit(request),
        .receiver = json_get_text(request, "sha"),
        .target = target,
        .base = target ? site_format(site, "refs/heads/%s", target) : NULL,
        .diff_base = dig_text(request, "diff_refs/base_sha"),
        .head = json_get_text(request, "sha"),
        .ref = ref_of(site, key),
        .author = person_of(site, dig(request, "author")),
        .fork_id = is_fork ? source : 0,
        .has_outsider = is_fork && !source, /* It was deleted. */
    };
    return request;
}

static const char *find_tip(Site *site, const char *branch)
{
    const char *path = site_format(site, "~/repository/branches/%s", site_escape(site, branch));
    return dig_text(site_get(site, path, NULL), "commit/id");
}

/* A group's fork has no owner, and a private one cannot be seen. */
static bool find_outsider(Site *site, Review *review, GError **error)
{
    if (!review->fork_id)
        return true;

    const json_t *fork =
        site_get(site, site_format(site, "/projects/%" G_GINT64_FORMAT, review->fork_id), error);
    review->fork_owner = person_of(site, dig(fork, "owner"));
    review->has_outsider = !review->fork_owner.id;
    return fork || site_forgive(site, 404, error) || site_forgive(site, 403, error);
}

/* Notes on lines are in this list too. */
static bool list_comments(Site *site, const char *review, GArray *comments, GError **error)
{
    const char *path = site_format(site, "~/merge_requests/%s/notes?sort=asc&per_page=100", review);
    const json_t *notes = site_list(site, path, 0, error);

    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note) {
        Comment comment = {
            .id = json_get_integer(note, "id"),
            .author = person_of(site, dig(note, "author")),
            .text = json_get_text(note, "body"),
            /* Its two times may differ a little from the start. */
            .is_edited = dig_time(note, "updated_at") > dig_time(note, "created_at") + 1,
        };
        if (!json_get_flag(note, "system"))
            g_array_append_val(comments, comment);
    }
    return notes;
}

static bool is_open(StatusKind kind)
{
    return kind == STATUS_PENDING || kind == STATUS_RUNNING;
}

/* `ref` and `pipeline` may be NULL. */
static bool send_status(Site *site, Spot spot, const Status *status, const char *ref,
                        const json_t *pipeline, GError **error)
{
    static const char *const states[] = {
        [STATUS_PASSED] = "success",    [STATUS_RUNNING] = "running", [STATUS_PENDING] = "pending",
        [STATUS_CANCELED] = "canceled", [STATUS_ERRORED] = "failed",  [STATUS_FAILED] = "failed",
    };

    return site_call(site, "POST", site_format(site, "~/statuses/%s", spot.receiver),
                     json_pack("{s:s, s:s, s:s, s:s, s:s*, s:O*}", "state", states[status->kind],
                               "name", site->label, "description", status->description,
                               "target_url", status->link, "ref", ref, "pipeline_id", pipeline),
                     error) ||
           (is_open(status->kind) && site->answer &&
            strstr(site->answer->body->str, "Cannot transition status") &&
            site_forgive(site, 400, error));
}

/* A status joins its commit's newest pipeline, so an older one may still wait for ours. */
static bool end_open_statuses(Site *site, Spot spot, const Status *status, GError **error)
{
    const char *path = site_format(site, "~/repository/commits/%s/statuses?name=%s&per_page=100",
                                   spot.receiver, site_escape(site, site->label));
    const json_t *posted = site_list(site, path, 0, error);

    size_t index;
    json_t *old;
    json_array_foreach(posted, index, old)
        if ((dig_is(old, "status", "pending") || dig_is(old, "status", "running")) &&
            !send_status(site, spot, status, json_get_text(old, "ref"), dig(old, "pipeline_id"),
                         error))
            return false;
    return posted || site_forgive(site, 404, error);
}

/* A fork's commit is on no branch of the project, so it needs a ref. */
static bool post_status(Site *site, Spot spot, const Status *status, GError **error)
{
    bool is_sent = send_status(site, spot, status, NULL, NULL, error) ||
                   (site_forgive(site, 404, error) &&
                    send_status(site, spot, status, ref_of(site, spot.review), NULL, error));
    return is_sent && (is_open(status->kind) || end_open_statuses(site, spot, status, error));
}

static bool post_note(Site *site, Spot spot, const json_t *commits, const json_t *note,
                      GError **error)
{
    json_t *position = json_pack("{s:s, s:O, s:O, s:O}", "position_type", "text", "old_path",
                                 dig(note, "base_file"), "new_path", dig(note, "file"), "new_line",
                                 dig(note, "line"));
    json_object_update(position, (json_t *)commits);

    return site_call(
        site, "POST", site_format(site, "~/merge_requests/%s/discussions", spot.review),
        json_pack("{s:O, s:o}", "body", dig(note, "text"), "position", position), error);
}

static bool post_notes(Site *site, Spot spot, const json_t *notes, GError **error)
{
    const json_t *request = get_request(site, spot.review, error);
    if (!request)
        return false;
    if (!dig_is(request, "diff_refs/head_sha", spot.receiver))
        return fail(error, ERROR_UNAVAILABLE, "the merge request has no diff for this commit yet");

    /* One position that is refused does not cost the others theirs. */
    g_autoptr(GError) refusal = NULL;
    for (size_t i = 0; i < json_array_size(notes); i++) {
        if (post_note(site, spot, dig(request, "diff_refs"), json_array_get(notes, i), error))
            continue;
        if (error_kind(*error) != ERROR_INVALID)
            return false;

        g_clear_error(&refusal);
        refusal = g_steal_pointer(error);
    }
    return !refusal || fail(error, ERROR_INVALID, "%s", refusal->message);
}

static bool post_comment(Site *site, Spot spot, const char *text, gint64 *id, GError **error)
{
    const char *notes = site_format(site, "~/merge_requests/%s/notes", spot.review);
    const char *path = *id ? site_format(site, "%s/%" G_GINT64_FORMAT, notes, *id) : notes;
    const json_t *note =
        site_call(site, *id ? "PUT" : "POST", path, json_pack("{s:s}", "body", text), error);

    if (note && !*id)
        *id = json_get_integer(note, "id");
    return note;
}

const ReviewSystem gitlab_system = {
    .kind = "gitlab",
    .key_prefix = "",
    .usual_label = "tare",
    .markup = &markdown_markup,
    .max_comment = 1000000,
    .shares_statuses = true,
    .verify = verify,
    .read_event = read_event,
    .open = open_site,
    .identify = identify,
    .check_rights = check_rights,
    .add_webhook = add_webhook,
    .git_credentials = git_credentials,
    .list_changed = list_changed,
    .read_review = read_review,
    .find_tip = find_tip,
    .find_outsider = find_outsider,
    .may_write = may_write,
    .list_comments = list_comments,
    .list_notes = list_comments,
    .post_status = post_status,
    .post_notes = post_notes,
    .post_comment = post_comment,
    .can_edit = true,
};
