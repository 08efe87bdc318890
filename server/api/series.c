/* series.c - search a project's series, set how they are judged, and give them former names. */
#include "core/fields.h"
#include "core/history/noise.h"
#include "core/json_writer.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/api/paging.h"
#include "server/store/renames.h"
#include "server/store/window.h"

#include <string.h>

/* In how many environments a series' latest value is looked for. */
#define MAX_TRACKS 16

typedef struct {
    GStrv words;
    const char *metric;
    Page page;
    bool is_past_cursor;

    GArray *numbers;
    json_t *metrics;
    int total;
} Search;

static bool holds_word(const char *name, const char *word)
{
    if (g_str_is_ascii(word))
        return strcasestr(name, word);

    g_autofree char *folded = g_utf8_casefold(name, -1);
    return strstr(folded, word);
}

static void consider(const SeriesInfo *series, void *data)
{
    Search *search = data;
    bool is_past_cursor = search->is_past_cursor;
    search->is_past_cursor |= series->number == search->page.before;
    json_object_set_new(search->metrics, series->metric, json_true());

    if (search->metric && !g_str_equal(series->metric, search->metric))
        return;
    for (GStrv word = search->words; *word; word++)
        if (!holds_word(series->benchmark, *word))
            return;

    search->total++;
    if (is_past_cursor && search->numbers->len < search->page.limit)
        g_array_append_val(search->numbers, series->number);
}

static json_t *describe(Catalog *catalog, const SeriesInfo *series)
{
    const SeriesInfo *former = series->former ? catalog_get(catalog, series->former) : NULL;
    json_t *decides = series->deciding == DECIDES_BY_METRIC
                          ? json_null()
                          : json_boolean(series->deciding == DECIDES_ALWAYS);

    return json_pack("{s:i, s:s, s:s, s:s, s:s, s:o?, s:o, s:s?}", "id", series->number,
                     "benchmark", series->benchmark, "metric", series->metric, "unit", series->unit,
                     "better", series_better(series, true), "threshold",
                     series->threshold > 0 ? json_amount(series->threshold) : NULL, "decides",
                     decides, "formerly", former ? former->benchmark : NULL);
}

/* Returns whether the row has a latest value now. */
static bool add_recent(json_t *row, Window *window, Catalog *catalog, const Track *track)
{
    json_t *recent = json_object_get(row, "recent");
    if (json_array_size(recent) > 0)
        return true;

    const Cell *cells = window_read(window, catalog, (int)json_get_integer(row, "id"));
    for (guint i = 0; i < window_points(window)->len; i++)
        if (cells[i].count > 0)
            json_array_append_new(recent, json_amount(cells[i].value));
    if (json_array_size(recent) == 0)
        return false;

    json_object_set(row, "latest", json_array_get(recent, json_array_size(recent) - 1));
    json_object_set_new(row, "environment", json_string(track->environment));
    return true;
}

static json_t *list_rows(const Request *request, gint64 branch_id, const GArray *numbers)
{
    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    json_t *rows = json_array();

    for (guint i = 0; i < numbers->len; i++) {
        const SeriesInfo *series = catalog_get(catalog, g_array_index(numbers, int, i));
        json_t *row = series ? describe(catalog, series) : NULL;
        json_object_update_new(row,
                               json_pack("{s:n, s:n, s:[]}", "latest", "environment", "recent"));
        json_array_append_new(rows, row);
    }

    const char *environment = request_parameter(request, "environment");
    g_autoptr(GArray) tracks = store_list_tracks(request->transaction, branch_id);
    bool are_filled = false;

    for (guint i = 0; i < tracks->len && (environment || i < MAX_TRACKS) && !are_filled; i++) {
        const Track *track = &g_array_index(tracks, Track, i);
        if (environment && !g_str_equal(environment, track->environment))
            continue;

        g_autoptr(Window) window =
            window_open(request->transaction, track, G_MAXINT64, RECENT_POINTS);
        are_filled = true;
        for (size_t j = 0; j < json_array_size(rows); j++)
            are_filled &= add_recent(json_array_get(rows, j), window, catalog, track);
    }
    return rows;
}

static json_t *list_keys(json_t *object)
{
    json_t *keys = json_array(), *value;
    const char *key;
    json_object_foreach(object, key, value)
        json_array_append_new(keys, json_string(key));
    return keys;
}

Reply *series_list(Request *request, GError **error)
{
    const char *query = request_parameter(request, "q");
    g_autofree char *folded = g_utf8_casefold(query ? query : "", -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(json_t) metrics = json_object();

    gint64 branch_id;
    Search search = { words, request_parameter(request, "metric"), .numbers = numbers,
                      .metrics = metrics, .is_past_cursor = !request_parameter(request, "cursor") };
    if (!page_read(request, &search.page, error) || !lookup_branch(request, &branch_id, error))
        return NULL;

    store_visit_series(request->transaction, request->project_id, consider, &search);
    json_t *page = page_cut(search.page, "series", list_rows(request, branch_id, numbers));
    json_object_update_new(
        page, json_pack("{s:o, s:i}", "metrics", list_keys(metrics), "total", search.total));
    return reply_json(200, page);
}

static bool check_better(const json_t *value, GError **error)
{
    return field_matches(value, "lower|higher") ||
           fail(error, ERROR_INVALID, "must be lower or higher");
}

static bool check_threshold(const json_t *value, GError **error)
{
    return json_number_value(value) > 0 ||
           fail(error, ERROR_INVALID, "must be a percentage above zero");
}

Reply *series_change(Request *request, GError **error)
{
    static const Field fields[] = {
        { "better", check_better, OPTIONAL },
        { "threshold", check_threshold, NULLABLE },
        { "decides", check_flag, NULLABLE },
        { 0 },
    };

    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    const SeriesInfo *found = lookup_series(request, catalog, error);
    if (!found || !fields_check(request->json, fields, error))
        return NULL;

    SeriesInfo series = *found;
    const json_t *decides = json_object_get(request->json, "decides");
    if (json_object_get(request->json, "better")) {
        series.higher_is_better = g_str_equal(json_get_text(request->json, "better"), "higher");
        series.authority = AUTHORITY_ADMINISTRATOR;
    }
    if (json_object_get(request->json, "threshold"))
        series.threshold = json_get_number(request->json, "threshold");
    if (decides)
        series.deciding = json_is_null(decides)   ? DECIDES_BY_METRIC
                          : json_is_true(decides) ? DECIDES_ALWAYS
                                                  : DECIDES_NEVER;

    store_change_series(request->transaction, request->project_id, &series);
    store_review_project(request->transaction, request->project_id);
    return reply_json(200, describe(catalog, &series));
}

Reply *rename_list(Request *request, GError **error G_GNUC_UNUSED)
{
    return reply_json(200,
                      json_pack("{s:o}", "renames",
                                store_list_renames(request->transaction, request->project_id)));
}

static bool check_benchmark(const json_t *value, GError **error)
{
    return field_matches(value, "(?s).{1,4096}") ||
           fail(error, ERROR_INVALID, "must be a benchmark's name");
}

Reply *rename_add(Request *request, GError **error)
{
    static const Field fields[] = {
        { "name", check_benchmark, REQUIRED },
        { "former", check_benchmark, NULLABLE },
        { 0 },
    };
    if (!fields_check(request->json, fields, error))
        return NULL;

    const char *name = json_get_text(request->json, "name");
    const char *former = json_get_text(request->json, "former");
    if (g_strcmp0(name, former) == 0)
        return fail_null(error, ERROR_INVALID, "a benchmark cannot be its own former name");

    if (store_rename(request->transaction, request->project_id, name, former))
        store_review_project(request->transaction, request->project_id);
    return rename_list(request, error);
}
