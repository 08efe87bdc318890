/* metrics.c - Prometheus's text format. Projects are named only to those who may see them.
 *
 * No label needs escaping: they are routes, states and projects' names.
 */
#include "core/moment.h"
#include "server/api/handlers.h"
#include "server/http/access.h"
#include "server/http/meter.h"
#include "server/store/fleet.h"
#include "server/store/gauges.h"

#include <time.h>
#include <unistd.h>

#define REQUESTS "tare_http_requests_total"
#define DURATION "tare_http_request_duration_seconds"

static const struct {
    Gauge gauge;
    const char *name, *help;
} gauges[] = {
    { GAUGE_JOBS, "tare_jobs", "Jobs that have not ended." },
    { GAUGE_OLDEST_JOB, "tare_oldest_queued_job_age_seconds", "How long the oldest has waited." },
    { GAUGE_RECENT_REVISIONS, "tare_recent_revisions", "Revisions that ended in the last hour." },
    { GAUGE_DELIVERIES, "tare_deliveries", "Comments, statuses and webhooks not delivered." },
};

static void declare(GString *text, const char *name, const char *type, const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_single(GString *text, const char *name, const char *type, const char *help,
                         double value)
{
    declare(text, name, type, help);
    g_string_append_printf(text, "%s %.15g\n", name, value);
}

static void write_replies(GString *text, const char *labels, const RouteMeter *route)
{
    for (int i = 0; i < STATUS_COUNT; i++)
        if (route->replies[i])
            g_string_append_printf(text, REQUESTS "{%s,code=\"%d\"} %" G_GUINT64_FORMAT "\n",
                                   labels, FIRST_STATUS + i, route->replies[i]);
}

static void write_durations(GString *text, const char *labels, const RouteMeter *route)
{
    if (!route->microseconds)
        return;

    double count = 0;
    for (int i = 0; i < DURATION_BOUNDS; i++) {
        count += (double)route->durations[i];
        g_string_append_printf(text, DURATION "_bucket{%s,le=\"%g\"} %.0f\n", labels,
                               duration_bounds[i], count);
    }

    count += (double)route->durations[DURATION_BOUNDS];
    g_string_append_printf(text, DURATION "_bucket{%s,le=\"+Inf\"} %.0f\n", labels, count);
    g_string_append_printf(text, DURATION "_sum{%s} %.6f\n", labels,
                           (double)route->microseconds / 1e6);
    g_string_append_printf(text, DURATION "_count{%s} %.0f\n", labels, count);
}

static void write_routes(GString *text, const Meter *meter,
                         void (*write)(GString *, const char *labels, const RouteMeter *))
{
    const Route *route = routes;
    for (; route->method; route++) {
        g_autofree char *labels =
            g_strdup_printf("method=\"%s\",route=\"%s\"", route->method, route->pattern);
        write(text, labels, &meter->routes[route - routes]);
    }
    write(text, "method=\"any\",route=\"none\"", &meter->routes[route - routes]);
}

static double read_resident_bytes(void)
{
    g_autofree char *sizes = NULL;
    if (!g_file_get_contents("/proc/self/statm", &sizes, NULL, NULL))
        return 0;

    char *resident;
    g_ascii_strtod(sizes, &resident);
    return g_ascii_strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE);
}

static void write_server(GString *text, const Meter *meter)
{
    declare(text, REQUESTS, "counter", "Requests answered.");
    write_routes(text, meter, write_replies);
    declare(text, DURATION, "histogram", "Time to answer, less any wait.");
    write_routes(text, meter, write_durations);

    write_single(text, "tare_http_waiting_requests", "gauge", "Requests that wait for news.",
                 meter->waiting);
    write_single(text, "process_start_time_seconds", "gauge", "When the server started.",
                 (double)meter->started / 1e6);
    write_single(text, "process_cpu_seconds_total", "counter", "User and system time.",
                 (double)clock() / CLOCKS_PER_SEC);
    write_single(text, "process_resident_memory_bytes", "gauge", "Resident memory.",
                 read_resident_bytes());
}

static void write_row(GString *text, const char *name, json_t *row)
{
    char separator = '{';
    g_string_append(text, name);

    const char *label;
    json_t *member;
    json_object_foreach(row, label, member) {
        if (!g_str_equal(label, "value")) {
            g_string_append_printf(text, "%c%s=\"%s\"", separator, label,
                                   json_string_value(member));
            separator = ',';
        }
    }

    const char *since = json_get_text(row, "value");
    double value = since ? (double)(g_get_real_time() - moment_parse(since)) / 1e6
                         : json_get_number(row, "value");
    g_string_append_printf(text, "} %.15g\n", value);
}

static void write_workers(GString *text, const Request *request)
{
    g_autoptr(json_t) workers = fleet_list_workers(
        request->transaction, access_sight(&request->token), (Page){ G_MAXINT64, G_MAXINT64 });
    declare(text, "tare_workers", "gauge", "Workers heard from in the last minute.");

    for (const char *const *state = (const char *[]){ "idle", "busy", "draining", NULL }; *state;
         state++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(workers); i++)
            count += g_strcmp0(json_get_text(json_array_get(workers, i), "state"), *state) == 0;
        g_string_append_printf(text, "tare_workers{state=\"%s\"} %zu\n", *state, count);
    }
}

Reply *metrics_show(Request *request, GError **error G_GNUC_UNUSED)
{
    GString *text = g_string_new(NULL);
    write_server(text, request->service->meter);
    if (request->token.id)
        write_workers(text, request);

    for (size_t i = 0; i < G_N_ELEMENTS(gauges); i++) {
        g_autoptr(json_t) rows =
            store_read_gauge(request->transaction, gauges[i].gauge, access_sight(&request->token));

        declare(text, gauges[i].name, "gauge", gauges[i].help);
        for (size_t row = 0; row < json_array_size(rows); row++)
            write_row(text, gauges[i].name, json_array_get(rows, row));
    }
    return reply_text("text/plain; version=0.0.4; charset=utf-8", g_string_free(text, FALSE));
}
