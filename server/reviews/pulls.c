#include "server/reviews/pulls.h"

#include "server/reviews/events.h"

#include <string.h>

static bool is_about_code(const json_t *event)
{
    static const char *const actions[] = {
        "opened", "synchronize", "synchronized",     "reopened",
        "edited", "closed",      "ready_for_review", NULL,
    };
    const char *action = json_get_text(event, "action");
    return action && g_strv_contains(actions, action);
}

Hint pulls_read_event(const char *name, const json_t *event, const char *repository,
                      GStringChunk *strings)
{
    /* An App or an organisation sends the events of all its repositories. */
    if (!name || event_names_another(event, "repository/full_name", repository))
        return (Hint){ 0 };

    if (g_str_equal(name, "pull_request") && is_about_code(event))
        return (Hint){ .review = event_key(strings, "", dig(event, "pull_request/number")) };
    if (g_str_equal(name, "issue_comment") && dig_is(event, "action", "created") &&
        json_is_object(dig(event, "issue/pull_request")) &&
        event_may_hold_command(dig_text(event, "comment/body")))
        return (Hint){ .review = event_key(strings, "", dig(event, "issue/number")) };
    return (Hint){ .is_push = g_str_equal(name, "push") && event_is_on_branch(event, "ref") };
}

const char *pulls_home(Site *site)
{
    return site_format(site, "/repos/%s",
                       site_keep(site, g_uri_escape_string(site->repository, "/", FALSE)));
}

static Person person_of(const json_t *user)
{
    return (Person){ json_get_text(user, "login"), json_get_text(user, "login") };
}

bool pulls_identify(Site *site, Person *account, GError **error)
{
    const json_t *user = site_get(site, "/user", error);
    *account = person_of(user);
    return user;
}

const json_t *pulls_check_repository(Site *site, GError **error)
{
    const json_t *repository = site_get(site, "~", error);
    if (repository && !json_is_true(dig(repository, "permissions/push")))
        return fail_null(error, ERROR_FORBIDDEN, "%s needs write access to %s, to post statuses",
                         json_get_text(site->memory, "account"), site->repository);
    return repository;
}

bool pulls_list_changed(Site *site, const char *path, gint64 since, GPtrArray *keys, GError **error)
{
    const json_t *pulls = site_list(site, path, since, error);

    for (size_t i = json_array_size(pulls); i-- > 0;) {
        const json_t *pull = json_array_get(pulls, i);
        if (dig_time(pull, "updated_at") >= since)
            g_ptr_array_add(keys, (void *)event_key(site->strings, "", dig(pull, "number")));
    }
    return pulls;
}

const json_t *pulls_read(Site *site, const char *key, Review *review, GError **error)
{
    const json_t *pull = site_get(site, site_format(site, "~/pulls/%s", key), error);
    const char *target = dig_text(pull, "base/ref");
    bool is_fork = dig_integer(pull, "head/repo/id") != dig_integer(pull, "base/repo/id");

    *review = (Review){
        .key = key,
        .title = json_get_text(pull, "title"),
        .url = json_get_text(pull, "html_url"),
        .state = json_get_flag(pull, "merged")     ? "merged"
                 : dig_is(pull, "state", "closed") ? "closed"
                                                   : "open",
        .landed_commit = json_get_text(pull, "merge_commit_sha"),
        .receiver = dig_text(pull, "head/sha"),
        .target = target,
        .base = target ? site_format(site, "refs/heads/%s", target) : NULL,
        .diff_base = dig_text(pull, "base/sha"),
        .head = dig_text(pull, "head/sha"),
        .ref = site_format(site, "refs/pull/%s/head", key),
        .author = person_of(dig(pull, "user")),
        .fork_owner = person_of(is_fork ? dig(pull, "head/repo/owner") : NULL),
    };
    return pull;
}

const char *pulls_find_tip(Site *site, const char *branch)
{
    const json_t *found =
        site_get(site, site_format(site, "~/branches/%s", site_escape(site, branch)), NULL);
    const char *sha = dig_text(found, "commit/sha");
    return sha ? sha : dig_text(found, "commit/id");
}

bool pulls_ask_permission(Site *site, Person *person, bool *may, GError **error)
{
    const json_t *answer = site_get(
        site, site_format(site, "~/collaborators/%s/permission", site_escape(site, person->id)),
        error);

    *may = dig_is(answer, "permission", "write") || dig_is(answer, "permission", "admin") ||
           dig_is(answer, "permission", "owner");
    return answer || site_forgive(site, 404, error);
}

bool pulls_add_comments(const json_t *list, GArray *comments)
{
    size_t index;
    json_t *item;
    json_array_foreach(list, index, item) {
        Comment comment = {
            .id = json_get_integer(item, "id"),
            .author = person_of(dig(item, "user")),
            .text = json_get_text(item, "body"),
            .is_edited = dig_time(item, "updated_at") > dig_time(item, "created_at"),
        };
        g_array_append_val(comments, comment);
    }
    return list;
}

bool pulls_post_status(Site *site, Spot spot, const Status *status, GError **error)
{
    static const char *const states[] = {
        [STATUS_PASSED] = "success", [STATUS_RUNNING] = "pending", [STATUS_PENDING] = "pending",
        [STATUS_CANCELED] = "error", [STATUS_ERRORED] = "error",   [STATUS_FAILED] = "failure",
    };

    return site_call(site, "POST", site_format(site, "~/statuses/%s", spot.receiver),
                     json_pack("{s:s, s:s, s:s, s:s}", "state", states[status->kind], "context",
                               site->label, "description", status->description, "target_url",
                               status->link),
                     error);
}

bool pulls_post_comment(Site *site, Spot spot, const char *text, gint64 *id, GError **error)
{
    const char *path = *id ? site_format(site, "~/issues/comments/%" G_GINT64_FORMAT, *id)
                           : site_format(site, "~/issues/%s/comments", spot.review);
    const json_t *comment =
        site_call(site, *id ? "PATCH" : "POST", path, json_pack("{s:s}", "body", text), error);

    if (comment && !*id)
        *id = json_get_integer(comment, "id");
    return comment;
}

bool pulls_post_notes(Site *site, Spot spot, const json_t *notes, const char *line_key,
                      const char *side, GError **error)
{
    json_t *comments = json_array();

    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note)
        json_array_append_new(comments, json_pack("{s:O, s:O, s:O, s:s*}", "path",
                                                  dig(note, "file"), line_key, dig(note, "line"),
                                                  "body", dig(note, "text"), "side", side));

    return site_call(site, "POST", site_format(site, "~/pulls/%s/reviews", spot.review),
                     json_pack("{s:s, s:s, s:s, s:o}", "commit_id", spot.receiver, "event",
                               "COMMENT", "body", "The lines behind the regression.", "comments",
                               comments),
                     error);
}

/* Gitea cannot change a hook's secret, so none is edited. */
bool replace_webhook(Site *site, const char *url_key, json_t *hook, GError **error)
{
    site_keep_value(site, hook);
    const json_t *hooks = site_list(site, "~/hooks?per_page=100", 0, error);

    size_t index;
    json_t *old;
    json_array_foreach(hooks, index, old) {
        const char *path = site_format(site, "~/hooks/%lld", json_get_integer(old, "id"));
        if (dig_is(old, url_key, dig_text(hook, url_key)) &&
            !site_call(site, "DELETE", path, NULL, error))
            return false;
    }
    return hooks && site_call(site, "POST", "~/hooks", json_incref(hook), error);
}
