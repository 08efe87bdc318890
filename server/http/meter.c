#include "server/http/meter.h"

#include "core/journal.h"
#include "server/http/routes.h"

const double duration_bounds[DURATION_BOUNDS] = { 0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10 };

static size_t count_routes(void)
{
    size_t count = 0;
    while (routes[count].method)
        count++;
    return count;
}

Meter *meter_new(void)
{
    Meter *meter = g_malloc0(sizeof(Meter) + (count_routes() + 1) * sizeof(RouteMeter));
    meter->started = g_get_real_time();
    return meter;
}

/* Reads, floods and the workers' routine would drown the rest. */
static bool is_notable(const Request *request, unsigned status)
{
    if (status >= 500 || status == 401 || status == 403)
        return true;
    return status != 429 && request->route && !g_str_equal(request->route->method, "GET") &&
           !request_capture(request, "lease");
}

/* Only the route is named, since a mistaken path or query may hold a secret. */
static void log_request(const Request *request, unsigned status, GTimeSpan duration,
                        const GError *refusal)
{
    const Route *route = request->route;
    json_t *fields =
        json_pack("{s:s*, s:s*, s:i, s:f, s:s*}", "method", route ? route->method : NULL, "route",
                  route ? route->pattern : NULL, "status", status, "ms",
                  (double)duration / G_TIME_SPAN_MILLISECOND, "project",
                  request->project_id ? request_capture(request, "project") : NULL);

    if (request->revision_id)
        json_object_set_new(fields, "revision", json_integer(request->revision_id));
    if (request->token.id)
        json_object_set_new(fields, "token_id", json_integer(request->token.id));
    if (refusal && status >= 500)
        json_object_set_new(fields, "error", json_text(refusal->message));

    journal_write(status >= 500 ? G_LOG_LEVEL_WARNING : G_LOG_LEVEL_MESSAGE, "request", fields);
}

void meter_add(const Request *request, unsigned status, GTimeSpan duration, const GError *refusal)
{
    Meter *meter = request->service->meter;
    RouteMeter *route =
        &meter->routes[request->route ? (size_t)(request->route - routes) : count_routes()];

    size_t bucket = 0;
    while (bucket < DURATION_BOUNDS && (double)duration > duration_bounds[bucket] * G_USEC_PER_SEC)
        bucket++;

    route->replies[MIN(status - FIRST_STATUS, STATUS_COUNT - 1)]++;
    route->durations[bucket]++;
    route->microseconds += duration;

    if (meter->logs_all || is_notable(request, status))
        log_request(request, status, duration, refusal);
}
