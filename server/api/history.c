/* history.c - a series' values along a branch, and the recent values of a report's rows. */
#include "core/history/noise.h"
#include "core/json_writer.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/history/news.h"
#include "server/history/plot.h"
#include "server/store/branches.h"
#include "server/store/revisions.h"

static void write_point(GString *out, const PlotPoint *point, bool is_redefined)
{
    g_string_append(out, "{\"commit\":");
    json_write_text(out, point->commit);
    g_string_append(out, ",\"value\":");
    json_write_number(out, point->value);
    g_string_append(out, ",\"environment\":");
    json_write_text(out, point->track->environment);
    g_string_append(out, ",\"position\":");
    json_write_number(out, (double)point->position);
    g_string_append(out, ",\"time\":");
    json_write_number(out, (double)point->time);
    g_string_append(out, is_redefined ? ",\"redefined\":true}" : "}");
}

static GString *write_history(const json_t *head, const Plot *plot)
{
    g_autofree guint32 *definitions = g_new0(guint32, plot->tracks->len + 1);
    GString *out = json_write_opening(head, "points");

    g_string_append_c(out, '[');
    for (guint i = 0; i < plot->points->len; i++) {
        const PlotPoint *point = &g_array_index(plot->points, PlotPoint, i);
        guint32 *definition = &definitions[point->track - (const Track *)plot->tracks->data];

        if (i > 0)
            g_string_append_c(out, ',');
        write_point(out, point, *definition && *definition != point->definition);
        *definition = point->definition;
    }
    return g_string_append(out, "]}");
}

static json_t *list_environments(const GArray *tracks)
{
    json_t *names = json_array();
    for (guint i = 0; i < tracks->len; i++)
        json_array_append_new(names, json_string(g_array_index(tracks, Track, i).environment));
    return names;
}

static bool is_imported(const Plot *plot)
{
    return plot->points->len == 0 ||
           g_array_index(plot->points, PlotPoint, plot->points->len - 1).track->is_imported;
}

Reply *history_show(Request *request, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    g_auto(Plot) plot = { .series = lookup_series(request, catalog, error),
                          .environment = request_parameter(request, "environment"),
                          .limit = G_MAXINT64 };
    if (!plot.series || !lookup_branch(request, &plot.branch_id, error) ||
        !request_integer(request, "limit", 1, &plot.limit, error))
        return NULL;

    plot_read(request->transaction, catalog, &plot);
    g_autoptr(json_t) head = json_pack(
        "{s:s, s:s, s:s, s:s, s:s?, s:o, s:o}", "benchmark", plot.series->benchmark, "metric",
        plot.series->metric, "unit", plot.series->unit, "better",
        series_better(plot.series, is_imported(&plot)), "branch",
        request_parameter(request, "branch"), "environments", list_environments(plot.tracks),
        "changes", plot_list_changes(request->transaction, &plot));
    return reply_written(write_history(head, &plot));
}

/* The points of the report's environment up to its base. */
static Window *open_recent(const Request *request, const json_t *report)
{
    Transaction *transaction = request->transaction;
    g_autoptr(json_t) revision = store_read_revision(transaction, request->revision_id);
    Commit base, head;
    lookup_sides(request, revision, &base, &head);

    return plot_open_recent(transaction, request->project_id, base.id,
                            json_get_text(report, "environment"));
}

static json_t *list_values(const Cell *cells, guint count)
{
    g_autoptr(json_t) values = json_array();
    bool has_any = false;

    for (guint i = 0; i < count; i++) {
        has_any |= cells[i].count > 0;
        json_array_append_new(values, cells[i].count ? json_amount(cells[i].value) : json_null());
    }
    return has_any ? g_steal_pointer(&values) : NULL;
}

static json_t *list_series(const Request *request, const json_t *rows, Window *window)
{
    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    g_autoptr(GArray) numbers =
        store_find_many_series(request->transaction, request->project_id, rows);
    json_t *list = json_array();

    for (guint i = 0; i < numbers->len; i++) {
        const SeriesInfo *series = catalog_get(catalog, g_array_index(numbers, int, i));
        json_t *values = series ? list_values(window_read(window, catalog, series->number),
                                              window_points(window)->len)
                                : NULL;
        if (values)
            json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "benchmark", series->benchmark,
                                                  "metric", series->metric, "values", values));
    }
    return list;
}

Reply *revision_history_show(Request *request, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GBytes) stored = store_read_report(request->transaction, request->revision_id);
    g_autoptr(json_t) report = stored ? json_parse_bytes(stored, NULL) : NULL;
    g_autoptr(Window) window = open_recent(request, report);
    if (!window)
        return reply_json(200, json_pack("{s:[], s:[]}", "commits", "series"));

    const GArray *points = window_points(window);
    json_t *commits = json_array();
    for (guint i = 0; i < points->len; i++)
        json_array_append_new(commits, json_string(g_array_index(points, Point, i).commit));

    return reply_json(200,
                      json_pack("{s:o, s:o}", "commits", commits, "series",
                                list_series(request, json_object_get(report, "rows"), window)));
}
