/* github.c - github.com and GitHub Enterprise, with a token or as an App. */
#include "server/reviews/events.h"
#include "server/reviews/github_app.h"
#include "server/reviews/pulls.h"

#include <string.h>

#define SIGNATURE_PREFIX "sha256="

static bool verify(const Request *request, const char *secret)
{
    const char *signature = request_header(request, "X-Hub-Signature-256");
    return signature && g_str_has_prefix(signature, SIGNATURE_PREFIX) &&
           event_is_signed(request, signature + strlen(SIGNATURE_PREFIX), secret);
}

static Hint read_event(const Request *request, const json_t *event, const char *repository,
                       GStringChunk *strings)
{
    return pulls_read_event(request_header(request, "X-GitHub-Event"), event, repository, strings);
}

static bool is_app(const Site *site)
{
    return json_get_text(site->secrets, "private_key");
}

char *github_api_url(const char *url)
{
    if (g_regex_match_simple("^https://(github\\.com|(?!api\\.)[^/]+\\.ghe\\.com)$", url,
                             G_REGEX_CASELESS, 0))
        return g_strconcat("https://api.", url + strlen("https://"), NULL);
    return g_strconcat(url, "/api/v3", NULL);
}

static bool open_site(Site *site, GError **error)
{
    site->api = site_keep(site, github_api_url(site->url));
    site->home = pulls_home(site);
    if (is_app(site))
        return github_app_sign_in(site, error);

    site->authorization =
        site_format(site, "Authorization: Bearer %s", json_get_text(site->secrets, "token"));
    return true;
}

/* Only a classic token says what it may do. */
static bool check_rights(Site *site, GError **error)
{
    if (is_app(site))
        return github_app_check_rights(site, error);
    if (!pulls_check_repository(site, error))
        return false;

    const char *scopes = answer_header(site->answer, "x-oauth-scopes");
    if (scopes && !g_regex_match_simple("(^|[ ,])(public_)?repo(,|$)", scopes, 0, 0))
        return fail(error, ERROR_FORBIDDEN, "the token needs the scope 'repo'");
    return site_get(site, "~/pulls?per_page=1", error);
}

static bool add_webhook(Site *site, const char *url, const char *secret, GError **error)
{
    return replace_webhook(site, "config/url",
                           json_pack("{s:s, s:b, s:[sss], s:{s:s, s:s, s:s}}", "name", "web",
                                     "active", true, "events", "push", "pull_request",
                                     "issue_comment", "config", "url", url, "content_type", "json",
                                     "secret", secret),
                           error);
}

static json_t *git_credentials(const Site *site)
{
    return json_pack("{s:s, s:O}", "username", "x-access-token", "password",
                     is_app(site) ? dig(site->memory, "git_token") : dig(site->secrets, "token"));
}

static bool list_changed(Site *site, gint64 since, GPtrArray *keys, GError **error)
{
    return pulls_list_changed(site, "~/pulls?state=all&sort=updated&direction=desc&per_page=20",
                              since, keys, error);
}

static bool read_review(Site *site, const char *key, Review *review, GError **error)
{
    const json_t *pull = pulls_read(site, key, review, error);
    gint64 home = dig_integer(pull, "base/repo/id");

    review->is_from_writers = home && dig_integer(pull, "head/repo/id") == home;
    return pull;
}

static bool list_comments(Site *site, const char *review, GArray *comments, GError **error)
{
    const char *path = site_format(site, "~/issues/%s/comments?per_page=100", review);
    return pulls_add_comments(site_list(site, path, 0, error), comments);
}

static bool list_notes(Site *site, const char *review, GArray *comments, GError **error)
{
    const char *path = site_format(site, "~/pulls/%s/comments?per_page=100", review);
    return pulls_add_comments(site_list(site, path, 0, error), comments);
}

static bool post_notes(Site *site, Spot spot, const json_t *notes, GError **error)
{
    return pulls_post_notes(site, spot, notes, "line", "RIGHT", error);
}

const ReviewSystem github_system = {
    .kind = "github",
    .key_prefix = "",
    .usual_label = "tare",
    .markup = &markdown_markup,
    .max_comment = 65536,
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
    .may_write = pulls_ask_permission,
    .list_comments = list_comments,
    .list_notes = list_notes,
    .post_status = pulls_post_status,
    .post_notes = post_notes,
    .post_comment = pulls_post_comment,
    .can_edit = true,
};
