/* gitea.c - Gitea and Forgejo. */
#include "server/reviews/events.h"
#include "server/reviews/marks.h"
#include "server/reviews/pulls.h"

#include <string.h>

static const char *header(const Request *request, const char *gitea, const char *forgejo)
{
    const char *value = request_header(request, gitea);
    return value ? value : request_header(request, forgejo);
}

static bool verify(const Request *request, const char *secret)
{
    return event_is_signed(request, header(request, "X-Gitea-Signature", "X-Forgejo-Signature"),
                           secret);
}

static Hint read_event(const Request *request, const json_t *event, const char *repository,
                       GStringChunk *strings)
{
    return pulls_read_event(header(request, "X-Gitea-Event", "X-Forgejo-Event"), event, repository,
                            strings);
}

static bool open_site(Site *site, GError **error G_GNUC_UNUSED)
{
    site->api = site_format(site, "%s/api/v1", site->url);
    site->home = pulls_home(site);
    site->authorization =
        site_format(site, "Authorization: token %s", json_get_text(site->secrets, "token"));
    return true;
}

static bool has_login(const json_t *users, const char *login)
{
    for (size_t i = 0; i < json_array_size(users); i++)
        if (event_names(json_array_get(users, i), "login", login))
            return true;
    return false;
}

/* In a person's repository, the assignees are its owner and its writers. In an organisation's they
 * include teams that only read, and the owner is not among them. */
static bool lists_writers(Site *site, const json_t *assignees)
{
    return has_login(assignees,
                     site_keep(site, g_strndup(site->repository, strcspn(site->repository, "/"))));
}

/* Only a repository's administrators may ask for another's permission. */
static bool may_write(Site *site, Person *person, bool *may, GError **error)
{
    if (pulls_ask_permission(site, person, may, error))
        return true;
    if (!site_forgive(site, 403, error))
        return false;

    const json_t *assignees = site_get(site, "~/assignees", error);
    *may = lists_writers(site, assignees) && has_login(assignees, person->id);
    return assignees;
}

static bool check_rights(Site *site, GError **error)
{
    const json_t *repository = pulls_check_repository(site, error);
    if (!repository || !site_get(site, "~/issues/comments?limit=1", error))
        return false;

    if (!json_is_true(dig(repository, "permissions/admin")) &&
        !lists_writers(site, site_get(site, "~/assignees", NULL)))
        site_warn(site, "only an administrator of an organisation's repository can see who has "
                        "write access; make the account one, or list the writers");
    return true;
}

static bool add_webhook(Site *site, const char *url, const char *secret, GError **error)
{
    return replace_webhook(site, "config/url",
                           json_pack("{s:s, s:b, s:[ssss], s:{s:s, s:s, s:s}}", "type", "gitea",
                                     "active", true, "events", "push", "pull_request",
                                     "pull_request_sync", "pull_request_comment", "config", "url",
                                     url, "content_type", "json", "secret", secret),
                           error);
}

static json_t *git_credentials(const Site *site)
{
    return json_pack("{s:s, s:O}", "username", "tare", "password", dig(site->secrets, "token"));
}

static bool list_changed(Site *site, gint64 since, GPtrArray *keys, GError **error)
{
    return pulls_list_changed(site, "~/pulls?state=all&sort=recentupdate&limit=20", since, keys,
                              error);
}

/* Anybody may push a pull request to refs/for/, so one that is not from a fork proves nothing. */
/* Its base's commit moves with the branch. */
static bool read_review(Site *site, const char *key, Review *review, GError **error)
{
    const json_t *pull = pulls_read(site, key, review, error);
    review->diff_base = json_get_text(pull, "merge_base");
    return pull;
}

static bool list_comments(Site *site, const char *review, GArray *comments, GError **error)
{
    return pulls_add_comments(
        site_get(site, site_format(site, "~/issues/%s/comments", review), error), comments);
}

static bool are_all_ours(const Site *site, const GArray *comments, guint from)
{
    while (from < comments->len && mark_is_ours(site, &g_array_index(comments, Comment, from)))
        from++;
    return from == comments->len;
}

/* A failed post leaves a pending review, which makes every later one fail. A post would also
 * publish the draft of a person who shares the account. */
static bool add_notes_of(Site *site, const char *key, const json_t *review, GArray *comments,
                         GError **error)
{
    guint start = comments->len;
    const char *path =
        site_format(site, "~/pulls/%s/reviews/%lld", key, json_get_integer(review, "id"));
    if (!pulls_add_comments(site_get(site, site_format(site, "%s/comments", path), error),
                            comments))
        return false;
    if (!dig_is(review, "state", "PENDING"))
        return true;
    if (!are_all_ours(site, comments, start))
        return fail(error, ERROR_CONFLICT, "the account has a review of its own under way");

    g_array_set_size(comments, start);
    return site_call(site, "DELETE", path, NULL, error);
}

static bool list_notes(Site *site, const char *key, GArray *comments, GError **error)
{
    const json_t *reviews =
        site_list(site, site_format(site, "~/pulls/%s/reviews?limit=50", key), 0, error);

    size_t index;
    json_t *review;
    json_array_foreach(reviews, index, review)
        if (dig_is(review, "user/login", json_get_text(site->memory, "account")) &&
            !add_notes_of(site, key, review, comments, error))
            return false;
    return reviews;
}

static bool post_notes(Site *site, Spot spot, const json_t *notes, GError **error)
{
    return pulls_post_notes(site, spot, notes, "new_position", NULL, error);
}

const ReviewSystem gitea_system = {
    .kind = "gitea",
    .key_prefix = "",
    .usual_label = "tare",
    .markup = &markdown_markup,
    .max_comment = 65535,
    .shares_statuses = true,
    .verify = verify,
    .read_event = read_event,
    .open = open_site,
    .identify = pulls_identify,
    .check_rights = check_rights,
    .add_webhook = add_webhook,
    .git_credentials = git_credentials,
    .list_changed = list_changed,
    .read_review = read_review,
    .find_tip = pulls_find_tip,
    .may_write = may_write,
    .list_comments = list_comments,
    .list_notes = list_notes,
    .post_status = pulls_post_status,
    .post_notes = post_notes,
    .post_comment = pulls_post_comment,
    .can_edit = true,
};
