/* review_systems.c - connect a project to its review system, show that, and end it. */
#include "server/store/review_systems.h"
#include "core/fields.h"
#include "core/transport.h"
#include "core/url.h"
#include "server/api/handlers.h"
#include "server/reviews/github_app.h"
#include "server/reviews/reviews.h"
#include "server/reviews/system.h"

#include <string.h>

#define MAX_WRITERS 1000
#define MAX_POLL_SECONDS 900 /* A poll also renews an App's tokens. */

static bool check_kind(const json_t *value, GError **error)
{
    return review_system_find(json_string_value(value)) ||
           fail(error, ERROR_INVALID,
                "must be github, gitlab, gitea (for Forgejo too), gerrit or phabricator (for "
                "Phorge too)");
}

static bool check_url(const json_t *value, GError **error)
{
    if (!url_is_site(json_string_value(value)))
        return fail(error, ERROR_INVALID, URL_SITE_RULE);
    if (transport_check_secret(json_string_value(value), "the token", error))
        return true;

    g_prefix_error(error, "is refused by tare's server: ");
    return false;
}

static bool check_repository(const json_t *value, GError **error)
{
    return (field_matches(value, "[\\w.+ -]{1,100}(/[\\w.+ -]{1,100}){0,20}") &&
            !field_matches(value, "(.*/)?\\.\\.?(/.*)?")) ||
           fail(error, ERROR_INVALID, "must be its name in the review system, such as owner/name");
}

static bool check_secret(const json_t *value, GError **error)
{
    return field_matches(value, "\\P{Cc}{1,8192}") ||
           fail(error, ERROR_INVALID, "must be one line of text");
}

static bool check_private_key(const json_t *value, GError **error)
{
    return (json_is_string(value) && github_app_key_is_valid(json_string_value(value))) ||
           fail(error, ERROR_INVALID, "must be an RSA key in PEM form, without a pass phrase");
}

static bool check_app_id(const json_t *value, GError **error)
{
    return json_is_integer(value) || check_line(value, error);
}

static bool check_writers(const json_t *value, GError **error)
{
    bool is_valid = json_is_array(value) && json_array_size(value) <= MAX_WRITERS;
    for (size_t i = 0; is_valid && i < json_array_size(value); i++)
        is_valid = check_line(json_array_get(value, i), NULL);

    return is_valid ||
           fail(error, ERROR_INVALID, "must be a list of at most %d user names", MAX_WRITERS);
}

static bool check_run_for(const json_t *value, GError **error)
{
    return field_matches(value, "writers|everyone|nobody") ||
           fail(error, ERROR_INVALID, "must be writers, everyone or nobody");
}

static bool check_poll_seconds(const json_t *value, GError **error)
{
    json_int_t seconds = json_integer_value(value);
    return (seconds >= 1 && seconds <= MAX_POLL_SECONDS) ||
           fail(error, ERROR_INVALID, "must be a whole number from 1 to %d", MAX_POLL_SECONDS);
}

static const Field fields[] = {
    { "kind", check_kind, REQUIRED },
    { "url", check_url, REQUIRED },
    { "repository", check_repository, REQUIRED },
    { "token", check_secret, NULLABLE },
    { "secret", check_secret, NULLABLE },
    { "username", check_line, NULLABLE },
    { "app_id", check_app_id, NULLABLE },
    { "private_key", check_private_key, NULLABLE },
    { "label", check_line, NULLABLE },
    { "writers", check_writers, OPTIONAL },
    { "run_for", check_run_for, OPTIONAL },
    { "quiet", check_flag, OPTIONAL },
    { "poll_seconds", check_poll_seconds, OPTIONAL },
    { "create_webhook", check_flag, OPTIONAL },
    { 0 },
};

static const char *const secret_names[] = { "token", "secret", "private_key" };

/* NULL if the project has none, or is leaving it. */
static Site *read_site(const Request *request)
{
    g_autoptr(json_t) row = store_read_review_system(request->transaction, request->project_id);
    return json_is_true(dig(row, "settings/is_leaving")) ? NULL
                                                         : site_new(row, request->service->vault);
}

Reply *review_system_show(Request *request, GError **error)
{
    g_autoptr(Site) site = read_site(request);
    if (!site)
        return fail_null(error, ERROR_NOT_FOUND, "the project has no review system");

    g_autofree char *url = reviews_webhook_url(request->service, json_get_text(site->row, "name"));
    json_t *shown = json_pack("{s:b, s:s, s:s, s:n, s:n, s:n, s:[]}", "has_secret",
                              json_get_text(site->secrets, "secret") != NULL, "webhook_url", url,
                              "state", "checking", "problem", "account", "webhook", "warnings");
    json_object_update(shown, site->settings);
    json_object_del(shown, "create_webhook");

    bool is_checked = json_object_update(shown, json_object_get(site->row, "checked")) == 0;
    Reply *reply = reply_json(200, shown);
    return is_checked ? reply : reply_for_now(reply, TOPIC_CHECKED, request->project_id);
}

/* People paste the address of the API too. */
static char *find_site_url(const char *given)
{
    g_autofree char *url = url_without_slash(given);
    g_autoptr(GRegex) api =
        g_regex_new("(?<=^https://)api\\.(?=github\\.com$)|/api(/v\\d)?$", 0, 0, NULL);
    return g_regex_replace_literal(api, url, -1, 0, "", 0, NULL);
}

static json_t *read_settings(const json_t *given)
{
    json_t *settings = json_pack("{s:n, s:n, s:[], s:s, s:b, s:i}", "username", "app_id", "writers",
                                 "run_for", "writers", "quiet", false, "poll_seconds", 60);
    json_object_update(settings, (json_t *)given);
    for (size_t i = 0; i < G_N_ELEMENTS(secret_names); i++)
        json_object_del(settings, secret_names[i]);

    g_autofree char *url = find_site_url(json_get_text(given, "url"));
    json_object_set_new(settings, "url", json_string(url));
    if (!json_get_text(given, "label"))
        json_object_set_new(
            settings, "label",
            json_string(review_system_find(json_get_text(given, "kind"))->usual_label));
    return settings;
}

static bool is_same(const Site *old, const json_t *settings, const char *name)
{
    return old && json_equal(dig(old->settings, name), dig(settings, name));
}

/* A connection that is being left counts too, since it may owe statuses. */
static bool is_same_place(const Request *request, json_t *row, const json_t *settings)
{
    g_autoptr(Site) old = site_new(row, request->service->vault);
    return is_same(old, settings, "kind") && is_same(old, settings, "url") &&
           is_same(old, settings, "repository");
}

/* A stored secret never goes to another server. */
static json_t *read_secrets(const json_t *given, const Site *old, json_t *settings)
{
    bool may_keep = is_same(old, settings, "kind") && is_same(old, settings, "url");
    json_t *secrets = may_keep ? json_copy(old->secrets) : json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(secret_names); i++)
        json_object_set(secrets, secret_names[i], json_object_get(given, secret_names[i]));

    json_object_del(secrets, json_is_null(dig(settings, "app_id")) ? "private_key" : "token");

    /* Gerrit's login may come as one token. */
    const char *token = json_get_text(given, "token"), *colon = token ? strchr(token, ':') : NULL;
    if (colon && dig_is(settings, "kind", "gerrit") && !json_get_text(settings, "username")) {
        json_object_set_new(settings, "username", json_stringn(token, colon - token));
        json_object_set_new(secrets, "token", json_string(colon + 1));
    }
    return secrets;
}

static bool check_login(const json_t *settings, const json_t *secrets, GError **error)
{
    bool is_github = dig_is(settings, "kind", "github");
    bool is_app = !json_is_null(dig(settings, "app_id"));

    if ((is_github || dig_is(settings, "kind", "gitea")) &&
        !field_matches(dig(settings, "repository"), "[^/]+/[^/]+"))
        return fail(error, ERROR_INVALID, "'repository' must be owner/name");
    if (is_app)
        return (is_github && json_get_text(secrets, "private_key")) ||
               fail(error, ERROR_INVALID, "'app_id' is for GitHub, and needs 'private_key'");
    if (dig_is(settings, "kind", "gerrit") && !json_get_text(settings, "username"))
        return fail(
            error, ERROR_INVALID,
            "Gerrit takes a token only with its account's name: send 'token' as USER:TOKEN, "
            "or add 'username' (--username)");
    return json_get_text(secrets, "token") || fail(error, ERROR_INVALID, "'token' is missing");
}

static void keep(const Request *request, const json_t *settings, const json_t *secrets)
{
    g_autofree char *sealed = vault_seal_json(request->service->vault, secrets);
    store_set_review_system(request->transaction, request->project_id, settings, sealed);
}

Reply *review_system_put(Request *request, GError **error)
{
    Transaction *transaction = request->transaction;
    gint64 project_id = request->project_id;
    if (!fields_check(request->json, fields, error))
        return NULL;

    g_autoptr(json_t) former = store_read_review_system(transaction, project_id);
    g_autoptr(Site) old = read_site(request);
    g_autoptr(json_t) settings = read_settings(request->json);
    g_autoptr(json_t) secrets = read_secrets(request->json, old, settings);
    if (!check_login(settings, secrets, error))
        return NULL;

    /* The server would call any address that is named, and the token may read other repositories.
     */
    bool has_moved = !is_same_place(request, former, settings);
    if ((has_moved || !old) && request->token.project_id)
        return fail_null(error, ERROR_FORBIDDEN,
                         "naming a review system needs an admin token that is not scoped to one "
                         "project");
    if (has_moved)
        reviews_move_away(transaction, project_id);

    keep(request, settings, secrets);
    if (!has_moved && !dig_is(former, "settings/label", json_get_text(settings, "label")))
        reviews_relabel(transaction, project_id, dig_text(former, "settings/label"));

    store_message_review_system(transaction, project_id, "check", NULL, NULL);
    store_message_review_system(transaction, project_id, "poll", NULL, NULL);
    store_hurry_review_system(transaction, project_id);

    Reply *reply = review_system_show(request, error);
    if (reply)
        g_clear_pointer(&reply->topic, g_free);
    return reply;
}

/* The connection lasts until it has closed the statuses that are pending. */
Reply *review_system_remove(Request *request, GError **error)
{
    g_autoptr(Site) site = read_site(request);
    if (!site)
        return fail_null(error, ERROR_NOT_FOUND, "the project has no review system");

    json_object_set_new(site->settings, "is_leaving", json_true());
    json_object_del(site->secrets, "secret");
    keep(request, site->settings, site->secrets);

    reviews_cancel_pending(request->transaction, request->project_id, 0,
                           "the project was disconnected");
    store_hurry_review_system(request->transaction, request->project_id);
    store_message_review_system(request->transaction, request->project_id, "disconnect", NULL,
                                NULL);
    return reply_empty();
}
