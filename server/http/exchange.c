/* exchange.c - libmicrohttpd calls for the headers, for each piece of the body, and once more.
 *
 * It can send a reply only on the first call or the last. The first closes the connection, which a
 * client that is still sending sees as a broken pipe. So a refused body is read and dropped, unless
 * the client has asked before sending it or it is huge.
 */
#include "server/http/exchange.h"

#include "server/http/dispatch.h"
#include "server/http/meter.h"
#include "server/http/representation.h"
#include "server/http/routes.h"
#include "server/http/throttle.h"

#include <string.h>

#define MAX_DROPPED_BODY ((guint64)1 << 30)

/* Anybody can send a webhook, whose signature is checked only once it is all here. */
#define ROOM_FOR_STRANGERS ((guint64)100 << 20)
#define SMALL_BODY (32 << 10)

typedef struct {
    Exchanges *shared;
    struct MHD_Connection *connection;
    Request request;
    GByteArray *body; /* While it arrives. */
    guint64 received;
    guint64 room; /* What it has taken of the strangers'. */
    GError *refusal;
    gint64 resumed;  /* When it last began to be worked on. */
    gint64 deadline; /* Of its wait. */
    bool was_parked;
    char *topic; /* That it was last parked on. */

    bool is_admitted; /* Or refused: its headers are done with. */
    bool is_away;     /* On an errand, or just back from one. */
    Reply *reply;     /* What the handler last gave, and the parking's mark from before it ran. */
    guint64 mark;
} Exchange;

static const char *find_header(void *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static void add_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (value && !MHD_get_response_header(response, name))
        MHD_add_response_header(response, name, value);
}

static void release_body(void *body)
{
    g_bytes_unref(body);
}

static enum MHD_Result send_reply(const Exchange *exchange, Reply *reply)
{
    representation_choose(&exchange->request, reply);
    meter_add(&exchange->request, reply->status, g_get_monotonic_time() - exchange->resumed,
              exchange->refusal);

    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        g_bytes_get_size(reply->body), (void *)g_bytes_get_data(reply->body, NULL), release_body,
        g_bytes_ref(reply->body));

    for (guint i = 0; reply->headers && i < reply->headers->len; i += 2)
        add_header(response, reply->headers->pdata[i], reply->headers->pdata[i + 1]);

    add_header(response, "Content-Type", reply->type);
    add_header(response, "X-Content-Type-Options", "nosniff");
    add_header(response, "Cache-Control", "no-store");
    add_header(response, "Location", reply->location);
    add_header(response, "WWW-Authenticate", reply->status == 401 ? "Bearer" : NULL);
    add_header(response, "Retry-After", reply->status == 503 ? "1" : NULL);

    enum MHD_Result result = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

/* After its first clause, a fault may name the database's host and user. */
static Reply *explain_to_stranger(const GError *refusal)
{
    const char *details = strstr(refusal->message, ": ");
    if (!details || refusal->domain == HTTP_ERROR || error_is_refusal(refusal))
        return reply_problem(refusal);

    g_autoptr(GError) brief =
        g_error_new(refusal->domain, refusal->code, "%.*s: the server's log has the cause",
                    (int)(details - refusal->message), refusal->message);
    return reply_problem(brief);
}

static enum MHD_Result send_refusal(Exchange *exchange)
{
    Request *request = &exchange->request;
    throttle_note_refusal(request, &exchange->refusal);

    g_autoptr(Reply) reply = request->token.id ? reply_problem(exchange->refusal)
                                               : explain_to_stranger(exchange->refusal);

    if (reply->status == 405) {
        g_autofree char *methods = route_list_methods(request->path);
        reply_with(reply, "Allow", methods);
    }
    if (reply->status == 429) {
        g_autofree char *seconds = g_strdup_printf("%d", request->retry_after);
        reply_with(reply, "Retry-After", seconds);
    }
    return send_reply(exchange, reply);
}

static enum MHD_Result add_parameter(void *data, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                     const char *name, const char *value)
{
    Exchange *exchange = data;
    return request_add_parameter(&exchange->request, name, value, &exchange->refusal) ? MHD_YES
                                                                                      : MHD_NO;
}

static bool check_in_time(bool is_late, GError **error)
{
    return !is_late || fail(error, ERROR_UNAVAILABLE, "the database is not keeping up");
}

static void admit(void *data, bool is_late)
{
    Exchange *exchange = data;
    if (check_in_time(is_late, &exchange->refusal))
        dispatch_admit(&exchange->request, &exchange->refusal);
}

static void run(void *data, bool is_late)
{
    Exchange *exchange = data;
    exchange->mark = parking_mark(exchange->shared->parking);
    if (check_in_time(is_late, &exchange->refusal))
        exchange->reply = dispatch_run(&exchange->request, &exchange->refusal);
}

/* Does it here if `errands` is NULL. Returns false if the handler must return, to be called again
 * when the errand is done. */
static bool see_done(Exchange *exchange, Errands *errands, Errand *errand)
{
    exchange->is_away = !exchange->is_away;
    if (!exchange->is_away)
        return true;

    bool uses_database = exchange->request.route->guard != GUARD_NONE;
    if (errands && uses_database && errands_send(errands, exchange->connection, errand, exchange))
        return false;

    exchange->is_away = false;
    errand(exchange, false);
    return true;
}

static bool find_route(Exchange *exchange)
{
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_parameter, exchange);
    return !exchange->refusal && dispatch_route(&exchange->request, &exchange->refusal);
}

static enum MHD_Result take_headers(Exchange *exchange)
{
    Request *request = &exchange->request;
    const char *length = request_header(request, "Content-Length");
    guint64 size = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    bool has_body = size > 0 || request_header(request, "Transfer-Encoding");

    if ((exchange->is_away || find_route(exchange)) && has_body &&
        !see_done(exchange, exchange->shared->readers, admit))
        return MHD_YES;
    exchange->is_admitted = true;

    GError **refusal = &exchange->refusal;
    if (!*refusal)
        dispatch_check_size(request, size, refusal);

    if (*refusal && (request_header(request, "Expect") || size > MAX_DROPPED_BODY))
        return send_refusal(exchange);
    return MHD_YES;
}

static bool take_room(Exchange *exchange, size_t size, GError **error)
{
    if (exchange->request.token.id || exchange->received <= SMALL_BODY)
        return true;

    exchange->room += size;
    return (exchange->shared->strangers_bytes += size) <= ROOM_FOR_STRANGERS ||
           fail(error, ERROR_UNAVAILABLE, "too many large bodies are arriving; send it again");
}

static void drop_body(Exchange *exchange)
{
    g_clear_pointer(&exchange->body, g_byte_array_unref);
    exchange->shared->strangers_bytes -= exchange->room;
    exchange->room = 0;
}

static enum MHD_Result take_piece(Exchange *exchange, const char *piece, size_t size)
{
    GError **refusal = &exchange->refusal;
    exchange->received += size;

    if (!*refusal && dispatch_check_size(&exchange->request, exchange->received, refusal) &&
        take_room(exchange, size, refusal))
        g_byte_array_append(exchange->body, (const guint8 *)piece, size);
    else
        drop_body(exchange);
    return exchange->received <= MAX_DROPPED_BODY ? MHD_YES : MHD_NO;
}

/* Workers may always wait, or a crowd of readers would stop the work that it waits for. Likewise,
 * strangers leave room for those with a token. */
static bool check_room_to_wait(const Exchange *exchange, GError **error)
{
    const Token *token = &exchange->request.token;
    guint room = exchange->shared->max_waiters / (token->id ? 1 : 2);

    return exchange->was_parked || token->role == ROLE_WORKER ||
           parking_count(exchange->shared->parking) < room ||
           fail(error, ERROR_UNAVAILABLE, "%u clients are waiting already; ask again shortly",
                room);
}

static Errands *choose_errands(const Exchange *exchange)
{
    const Request *request = &exchange->request;
    if (request->route->guard == GUARD_IN_HANDLER)
        return exchange->shared->verifiers;

    bool only_reads = g_str_equal(request->method, "GET") || g_str_equal(request->method, "HEAD");
    return only_reads ? exchange->shared->readers : exchange->shared->writers;
}

/* One who waits sits out a database that is away, and looks again each second. */
static bool sits_out_outage(Exchange *exchange)
{
    gint64 now = g_get_monotonic_time();
    if (!exchange->was_parked || now >= exchange->deadline ||
        exchange->refusal->domain == HTTP_ERROR ||
        error_kind(exchange->refusal) != ERROR_UNAVAILABLE)
        return false;

    Parking *parking = exchange->shared->parking;
    ParkingAnswer parked;
    do
        parked = parking_park(parking, exchange->connection, exchange->topic, parking_mark(parking),
                              MIN(exchange->deadline, now + G_TIME_SPAN_SECOND));
    while (parked != PARKED && parked != PARKING_CLOSED);

    if (parked == PARKED)
        g_clear_error(&exchange->refusal);
    return parked == PARKED;
}

static enum MHD_Result answer(Exchange *exchange)
{
    const Exchanges *shared = exchange->shared;

    /* Above all, a worker that has gone must not be given a job. */
    if (exchange->was_parked && connection_is_abandoned(exchange->connection))
        return MHD_NO;

    while (exchange->is_away || !exchange->refusal) {
        if (!see_done(exchange, choose_errands(exchange), run))
            return MHD_YES;

        g_autoptr(Reply) reply = g_steal_pointer(&exchange->reply);
        if (!reply)
            return sits_out_outage(exchange) ? MHD_YES : send_refusal(exchange);
        if (!reply->topic || g_get_monotonic_time() >= exchange->deadline)
            return send_reply(exchange, reply);
        if (!check_room_to_wait(exchange, &exchange->refusal))
            break;

        ParkingAnswer parked = parking_park(shared->parking, exchange->connection, reply->topic,
                                            exchange->mark, exchange->deadline);
        if (parked == PARKING_CLOSED)
            return send_reply(exchange, reply);
        if (parked == PARKED) {
            exchange->request.service->meter->waiting += !exchange->was_parked;
            exchange->was_parked = true;
            g_free(exchange->topic);
            exchange->topic = g_strdup(reply->topic);
            return MHD_YES;
        }
    }
    return send_refusal(exchange);
}

/* Some proxies add a header of their own after the client's. */
static enum MHD_Result note_forwarding(void *request, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                       const char *name, const char *value)
{
    if (g_ascii_strcasecmp(name, "X-Forwarded-For") == 0)
        ((Request *)request)->forwarded_for = value;
    return MHD_YES;
}

static Exchange *exchange_new(Exchanges *shared, struct MHD_Connection *connection,
                              const char *method, const char *path)
{
    Exchange *exchange = g_new0(Exchange, 1);
    exchange->shared = shared;
    exchange->connection = connection;
    exchange->body = g_byte_array_new();
    exchange->resumed = g_get_monotonic_time();
    request_init(&exchange->request, shared->service, method, path);
    exchange->request.headers = (Headers){ find_header, connection };
    exchange->request.peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    MHD_get_connection_values(connection, MHD_HEADER_KIND, note_forwarding, &exchange->request);

    shared->begun++;
    return exchange;
}

enum MHD_Result exchange_continue(void *exchanges, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  const char *version G_GNUC_UNUSED, const char *piece,
                                  size_t *piece_size, void **state)
{
    Exchange *exchange = *state;
    if (!exchange)
        exchange = *state = exchange_new(exchanges, connection, method, path);
    if (!exchange->is_admitted)
        return take_headers(exchange);

    size_t size = *piece_size;
    *piece_size = 0;
    if (size > 0)
        return take_piece(exchange, piece, size);

    if (!exchange->is_away)
        exchange->resumed = g_get_monotonic_time();
    if (exchange->body) {
        Request *request = &exchange->request;
        request->body = g_byte_array_free_to_bytes(g_steal_pointer(&exchange->body));
        exchange->deadline = exchange->resumed + request->wait_seconds * G_TIME_SPAN_SECOND;
    }
    return answer(exchange);
}

void exchange_end(void *exchanges G_GNUC_UNUSED, struct MHD_Connection *connection G_GNUC_UNUSED,
                  void **state, enum MHD_RequestTerminationCode reason G_GNUC_UNUSED)
{
    g_autofree Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;

    exchange->request.service->meter->waiting -= exchange->was_parked;
    request_clear(&exchange->request);
    drop_body(exchange);
    g_clear_pointer(&exchange->reply, reply_free);
    g_clear_error(&exchange->refusal);
    g_free(exchange->topic);
    exchange->shared->ended++;
}
