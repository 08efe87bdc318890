#include "server/http/dispatch.h"

#include "server/http/access.h"
#include "server/http/idempotency.h"
#include "server/http/routes.h"

#define MAX_WAIT_SECONDS 3600

/* A route that takes no body ignores a small one, such as {}. */
#define MAX_IGNORED_BODY 1024

/* On a route that takes larger bodies of another kind. Parsed, JSON takes many times its size. */
#define MAX_JSON_IF_SAID ((size_t)64 << 10)

/* A misspelt `base` that was ignored would weigh the patch against another commit. */
static bool check_parameters(const Request *request, GError **error)
{
    const char *const *known = request->route->parameters;

    GHashTableIter parameters;
    g_hash_table_iter_init(&parameters, request->query);
    for (void *name; g_hash_table_iter_next(&parameters, &name, NULL);) {
        if (known && g_strv_contains(known, name))
            continue;

        g_autofree char *list = known ? g_strjoinv(", ", (char **)known) : g_strdup("none");
        g_set_error(error, HTTP_ERROR, 400, "unknown parameter '%s'; this route takes %s",
                    (char *)name, list);
        return false;
    }
    return true;
}

/* Or a compressed body would be refused as malformed, for no reason that its sender could see. */
static bool check_encoding(const Request *request, GError **error)
{
    const char *encoding = request_header(request, "Content-Encoding");
    if (!encoding || g_ascii_strcasecmp(encoding, "identity") == 0)
        return true;

    g_set_error(error, HTTP_ERROR, 415, "send the body without a Content-Encoding");
    return false;
}

bool dispatch_route(Request *request, GError **error)
{
    if (!route_find(request, error) || !check_encoding(request, error))
        return false;

    /* Links and webhooks pick up parameters that are not ours to judge. */
    if (request->route->guard != GUARD_BY_TOKEN)
        return true;
    if (!check_parameters(request, error) ||
        !request_integer(request, "wait", 0, &request->wait_seconds, error))
        return false;

    request->wait_seconds = MIN(request->wait_seconds, MAX_WAIT_SECONDS);
    return true;
}

static bool admit(Transaction *transaction, void *data, GError **error)
{
    Request *request = data;
    request->transaction = transaction;
    return access_admit(request, error);
}

bool dispatch_admit(Request *request, GError **error)
{
    return database_transact(request->service->database, TO_READ, admit, request, error);
}

static bool check_size(guint64 size, size_t limit, GError **error)
{
    if (size <= limit)
        return true;

    g_autofree char *shown = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return fail(error, ERROR_TOO_LARGE, "the body is larger than the limit of %s", shown);
}

bool dispatch_check_size(const Request *request, guint64 size, GError **error)
{
    if (request->route->body == BODY_NONE)
        return size <= MAX_IGNORED_BODY || fail(error, ERROR_TOO_LARGE, "this route takes no body");
    return check_size(size, request->route->max_body, error);
}

static bool has_json_body(const Request *request)
{
    if (request->route->body != BODY_JSON_IF_SAID)
        return request->route->body == BODY_JSON;

    const char *type = request_header(request, "Content-Type");
    return type &&
           g_regex_match_simple("^" JSON_TYPE "\\s*(;|$)", type, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool parse_body(Request *request, GError **error)
{
    if (request->route->body == BODY_JSON_IF_SAID &&
        !check_size(g_bytes_get_size(request->body), MAX_JSON_IF_SAID, error))
        return false;

    g_autoptr(GError) cause = NULL;
    request->json = json_parse_bytes(request->body, &cause);

    if (cause) {
        g_set_error_literal(error, HTTP_ERROR, 400, cause->message);
        return false;
    }
    return json_is_object(request->json) ||
           fail(error, ERROR_INVALID, "the body must be a JSON object");
}

typedef struct {
    Request *request;
    Reply *reply;
} Handling;

static bool handle(Transaction *transaction, void *data, GError **error)
{
    Handling *handling = data;

    g_clear_pointer(&handling->reply, reply_free);
    return admit(transaction, handling->request, error) &&
           (handling->reply = idempotency_handle(handling->request, error));
}

Reply *dispatch_run(Request *request, GError **error)
{
    Purpose purpose = g_str_equal(request->route->method, "GET") ? TO_READ : TO_WRITE;
    if (request->route->only_claims)
        purpose = TO_CLAIM;
    Handling handling = { .request = request };

    if (request->route->guard == GUARD_NONE)
        return request->route->handle(request, error);

    /* Strangers are turned away before they can hold up the writers. */
    if (purpose == TO_WRITE && !request->token.id && !dispatch_admit(request, error))
        return NULL;
    if (request->route->guard == GUARD_IN_HANDLER)
        return request->route->handle(request, error);
    if (!request->json && has_json_body(request) && !parse_body(request, error))
        return NULL;

    const Preparation *preparation = request->route->preparation;
    void *prepared = preparation ? preparation->make(request, error) : NULL;
    if (preparation && !prepared)
        return NULL;

    request->prepared = prepared;
    if (!database_transact(request->service->database, purpose, handle, &handling, error))
        g_clear_pointer(&handling.reply, reply_free);
    if (prepared)
        preparation->free(prepared);
    return handling.reply;
}
