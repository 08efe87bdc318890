/* changes.c - a branch's changes: as a list, as a feed and as a badge. */
#include "core/protocol.h"
#include "core/units.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/api/paging.h"
#include "server/history/news.h"
#include "server/history/plot.h"

#define FEED_COMMITS 50

/* For how many commits a change gives a series' badge its colour. */
#define BADGE_POINTS 30

/* A page holds all the changes of each of its commits. */
static json_t *cut_page(json_t *changes, Page page)
{
    gint64 commits = 0, position = 0;
    g_autofree char *next = NULL;

    for (size_t i = 0; i < json_array_size(changes); i++) {
        gint64 own = json_get_integer(json_array_get(changes, i), "position");
        commits += own != position;
        if (commits == page.limit)
            next = g_strdup_printf("%" G_GINT64_FORMAT, position);
        while (next && json_array_size(changes) > i)
            json_array_remove(changes, i);
        position = own;
    }
    return json_pack("{s:o, s:s?}", "changes", changes, "next", next);
}

Reply *change_list(Request *request, GError **error)
{
    Page page;
    gint64 branch_id;
    if (!page_read(request, &page, error) || !lookup_branch(request, &branch_id, error))
        return NULL;

    bool is_pending = store_is_branch_stale(request->transaction, branch_id);
    json_t *list =
        cut_page(news_list(request->transaction, request->project_id, branch_id, page), page);
    json_object_set_new(list, "pending", json_boolean(is_pending));

    Reply *reply = reply_json(200, list);
    return is_pending ? reply_for_now(reply, TOPIC_CHANGES, request->project_id) : reply;
}

Reply *change_feed_show(Request *request, GError **error)
{
    gint64 branch_id;
    if (!lookup_branch(request, &branch_id, error))
        return NULL;

    const char *project = request_capture(request, "project"), *url = request->service->url;
    const char *branch = request_parameter(request, "branch");
    g_autofree char *page = g_strconcat(url, "/projects/", project, NULL);
    g_autoptr(GString) self = g_string_new(url);
    g_string_append_printf(self, API_PREFIX "/projects/%s/changes.atom", project);
    if (branch)
        g_string_append_uri_escaped(g_string_append(self, "?branch="), branch, NULL, FALSE);

    g_autoptr(json_t) changes = news_list(request->transaction, request->project_id, branch_id,
                                          (Page){ G_MAXINT64, FEED_COMMITS });
    return reply_text("application/atom+xml; charset=utf-8",
                      news_write_feed(changes, project, page, self->str));
}

static char *draw_last_change(const Request *request, gint64 branch_id)
{
    g_autoptr(json_t) changes =
        news_list(request->transaction, request->project_id, branch_id, (Page){ G_MAXINT64, 1 });
    const json_t *row = json_array_get(json_object_get(json_array_get(changes, 0), "rows"), 0);
    if (!row) {
        g_autoptr(GArray) tracks = store_list_tracks(request->transaction, branch_id);
        return news_draw_badge("performance", tracks->len ? "no change found" : "no results", NULL);
    }

    g_autofree char *amount = units_format_move(row, json_get_text(row, "unit"));
    g_autofree char *message = g_strdup_printf("%s %s: %s", json_get_text(row, "status"), amount,
                                               json_get_text(row, "benchmark"));
    return news_draw_badge("last change", message, json_get_text(row, "status"));
}

static char *draw_series(const Request *request, gint64 branch_id, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    g_auto(Plot) plot = { lookup_series(request, catalog, error), branch_id,
                          request_parameter(request, "environment"), .limit = BADGE_POINTS };
    if (!plot.series)
        return NULL;

    plot_read(request->transaction, catalog, &plot);
    if (plot.points->len == 0)
        return news_draw_badge(plot.series->benchmark, "no results", NULL);

    g_autoptr(json_t) changes = plot_list_changes(request->transaction, &plot);
    json_t *change = json_array_get(changes, json_array_size(changes) - 1);

    const char *unit = plot.series->unit;
    g_autofree char *value =
        units_format(g_array_index(plot.points, PlotPoint, plot.points->len - 1).value, unit);
    g_autofree char *amount = change ? units_format_move(change, unit) : NULL;
    g_autoptr(GString) message = g_string_new(value);

    if (!g_str_equal(unit, "ns") && !g_str_equal(unit, "bytes"))
        g_string_append_printf(message, " %s", plot.series->metric);
    if (amount)
        g_string_append_printf(message, " (%s)", amount);
    return news_draw_badge(plot.series->benchmark, message->str, json_get_text(change, "status"));
}

Reply *badge_show(Request *request, GError **error)
{
    gint64 branch_id;
    if (!lookup_branch(request, &branch_id, error))
        return NULL;

    char *badge = request_parameter(request, "benchmark") ? draw_series(request, branch_id, error)
                                                          : draw_last_change(request, branch_id);
    return badge ? reply_with(reply_text("image/svg+xml", badge), "Content-Security-Policy",
                              "default-src 'none'")
                 : NULL;
}
