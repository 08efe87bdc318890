#include "worker/client/api.h"

#include "core/protocol.h"
#include "core/text.h"
#include "core/transport.h"
#include "core/url.h"
#include "worker/client/pause.h"
#include "worker/client/transfer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SILENT_SECONDS 30
#define MAX_PAGE 1000
#define GRACE (3 * G_TIME_SPAN_SECOND)
#define FIRST_PAUSE (50 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE G_TIME_SPAN_SECOND
#define LEAST_PATIENCE_WITH_LIMITS 10

struct Api {
    char *server; /* With no slash at its end. */
    char *token;
    bool is_local;
    Link *link;
    const atomic_bool *stop;
    int patience;
};

bool endpoint_for_reading(Endpoint *endpoint, GError **error)
{
    const char *token = g_getenv("TARE_TOKEN");
    *endpoint = (Endpoint){ g_getenv("TARE_SERVER"), .token = token && *token ? token : NULL };

    return (endpoint->server && *endpoint->server) ||
           fail(error, ERROR_INVALID,
                "TARE_SERVER is not set; set it to the address that 'tare serve' printed");
}

bool endpoint_from_environment(Endpoint *endpoint, GError **error)
{
    return endpoint_for_reading(endpoint, error) &&
           (endpoint->token ||
            fail(error, ERROR_INVALID,
                 "TARE_TOKEN is not set; 'tare token create' on the server makes a token"));
}

static bool check_token(const char *token, const Endpoint *endpoint, GError **error)
{
    if (!g_regex_match_simple("^[!-~]+\\z", token, G_REGEX_RAW, 0))
        return fail(error, ERROR_INVALID,
                    "TARE_TOKEN must be one word, as 'tare token create' printed it");

    return endpoint->is_local || transport_check_secret(endpoint->server, "the token", error);
}

static bool check_ca_file(GError **error)
{
    const char *path = transport_ca_file();
    return !path || access(path, R_OK) == 0 ||
           fail(error, ERROR_INVALID, "cannot read TARE_CA_FILE, %s: %s", path, g_strerror(errno));
}

Api *api_new(const Endpoint *endpoint, const atomic_bool *stop, GError **error)
{
    /* Neither message repeats what was given: it may be a secret in the wrong place. */
    g_autoptr(GUri) uri = g_uri_parse(endpoint->server, G_URI_FLAGS_NONE, NULL);
    if (!uri ||
        !g_regex_match_simple("^https?://[^/@?#\\s]+(/[^?#\\s]*)?\\z", endpoint->server, 0, 0))
        return fail_null(error, ERROR_INVALID,
                         "TARE_SERVER must be a URL such as http://HOST:PORT or https://HOST");

    bool is_local = endpoint->is_local || url_is_loopback(endpoint->server);
    g_autofree char *token = endpoint->token ? g_strstrip(g_strdup(endpoint->token)) : NULL;
    if ((token && !check_token(token, endpoint, error)) || !check_ca_file(error))
        return NULL;

    g_autofree char *server = url_without_slash(endpoint->server);
    return api_copy(&(Api){ server, token, .is_local = is_local }, stop);
}

Api *api_copy(const Api *api, const atomic_bool *stop)
{
    Api *copy = g_new(Api, 1);
    *copy = (Api){ g_strdup(api->server),
                   g_strdup(api->token),
                   api->is_local,
                   link_new(api->token, api->is_local),
                   stop,
                   api->patience };
    return copy;
}

void api_set_patience(Api *api, int seconds)
{
    api->patience = seconds;
}

const char *api_server(const Api *api)
{
    return api->server;
}

const char *api_token(const Api *api)
{
    return api->token;
}

void api_free(Api *api)
{
    link_free(api->link);
    g_free(api->server);
    g_free(api->token);
    g_free(api);
}

char *api_url(const Api *api, const char *path)
{
    return g_strconcat(api->server, API_PREFIX, path, NULL);
}

void api_add_parameter(GString *path, const char *name, const char *value)
{
    if (!value)
        return;

    g_string_append_printf(path, "%c%s=", strchr(path->str, '?') ? '&' : '?', name);
    g_string_append_uri_escaped(path, value, NULL, FALSE);
}

static GBytes *try_once(Api *api, const Transfer *transfer, Heading *heading, GError **error)
{
    g_autoptr(GBytes) reply = link_transfer(api->link, transfer, heading, error);
    if (!reply) {
        g_prefix_error(error, "cannot reach the server at %s: ", api->server);
        return NULL;
    }

    long status = heading->status;
    if (status / 100 == 2)
        return g_steal_pointer(&reply);

    g_autoptr(json_t) problem = json_parse_bytes(reply, NULL);
    const char *detail = json_get_text(problem, "detail");
    if (detail)
        return fail_null(error, error_of_status(status), "%s", detail);

    /* Something else spoke, such as a proxy, so its 404 or 409 means nothing to us. */
    return fail_null(error, status == 413 ? ERROR_TOO_LARGE : ERROR_UNAVAILABLE,
                     "%s answered with HTTP status %ld, and not as a tare server does", api->server,
                     status);
}

static GBytes *try_patiently(Api *api, const Transfer *transfer, int patience, GError **error)
{
    gint64 first_failure = 0;

    for (GTimeSpan pause = FIRST_PAUSE;; pause = MIN(2 * pause, LONGEST_PAUSE)) {
        g_autoptr(GError) cause = NULL;
        Heading heading = { 0 };
        GBytes *reply = try_once(api, transfer, &heading, &cause);
        if (reply)
            return reply;

        /* Even a call with no patience waits for its turn, if that is near. */
        GTimeSpan asked = heading.status == 429 ? MAX(heading.retry_after, LONGEST_PAUSE) : 0;
        int seconds = asked ? MAX(patience, LEAST_PATIENCE_WITH_LIMITS) : patience;

        gint64 now = g_get_monotonic_time();
        if (error_kind(cause) != ERROR_UNAVAILABLE ||
            (first_failure ? now - first_failure : 0) + asked >= seconds * G_TIME_SPAN_SECOND) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }

        g_autofree char *shown = text_one_line(cause->message);
        if (!first_failure && patience == FOR_EVER)
            g_message("%s; trying until it works", cause->message);
        else if (!first_failure && api->patience)
            g_printerr("tare: %s; trying for %d seconds\n", shown, seconds);
        first_failure = first_failure ? first_failure : now;

        if (!pause_unless(api->stop, MAX(pause, asked)))
            return fail_null(error, ERROR_CANCELED, "stopped");
    }
}

static GBytes *body_of(const Call *call)
{
    if (!call->json)
        return call->patch ? g_bytes_ref(call->patch) : NULL;

    char *text = json_print(call->json);
    return g_bytes_new_take(text, text ? strlen(text) : 0);
}

GBytes *api_fetch(Api *api, const Call *call, GError **error)
{
    g_autoptr(GString) path = g_string_new(call->path);
    g_autofree char *wait = call->wait ? g_strdup_printf("%d", call->wait) : NULL;
    api_add_parameter(path, "wait", wait);

    /* Only a POST would do harm if it were sent twice. */
    g_autofree char *key = g_uuid_string_random();
    g_autofree char *key_header = g_strconcat("Idempotency-Key: ", key, NULL);
    const char *headers[] = {
        call->json ? "Content-Type: application/json" : "Content-Type: text/x-diff",
        g_str_equal(call->method, "POST") ? key_header : NULL,
        NULL,
    };

    g_autofree char *url = api_url(api, path->str);
    g_autoptr(GBytes) body = body_of(call);
    Transfer transfer = {
        .method = call->method,
        .url = url,
        .headers = body ? headers : headers + 1,
        .body = body,
        .silence = call->wait + (call->lateness ? call->lateness : SILENT_SECONDS),
        .stop = api->stop,
        .grace = call->wait ? 0 : GRACE,
    };
    return try_patiently(api, &transfer, call->patience ? call->patience : api->patience, error);
}

json_t *api_call(Api *api, const Call *call, GError **error)
{
    g_autoptr(GBytes) reply = api_fetch(api, call, error);
    if (!reply)
        return NULL;

    json_t *value = g_bytes_get_size(reply) ? json_parse_bytes(reply, NULL) : json_null();
    return value ? value
                 : fail_null(error, ERROR_UNAVAILABLE,
                             "%s did not answer with JSON; is it a tare server?", api->server);
}

json_t *api_list(Api *api, const char *path, const char *name, size_t limit, GError **error)
{
    g_autoptr(json_t) rows = json_array();
    g_autofree char *cursor = NULL;

    do {
        g_autofree char *size =
            g_strdup_printf("%zu", MIN(limit - json_array_size(rows), MAX_PAGE));
        g_autoptr(GString) query = g_string_new(path);
        api_add_parameter(query, "limit", size);
        api_add_parameter(query, "cursor", cursor);

        g_autoptr(json_t) page = api_call(api, &(Call){ "GET", .path = query->str }, error);
        if (!page)
            return NULL;
        if (json_array_extend(rows, json_object_get(page, name)) < 0)
            return fail_null(error, ERROR_UNAVAILABLE, "%s is not a tare server", api->server);

        g_free(cursor);
        cursor = g_strdup(json_get_text(page, "next"));
    } while (cursor && json_array_size(rows) < limit);
    return g_steal_pointer(&rows);
}
