#include "server/store/window.h"

#include "server/store/query.h"

#include <string.h>

/* One block at every point: all the cells of its first series, then those of the next. */
typedef struct {
    int block;
    Cell *cells;
} Sheet;

struct Window {
    Transaction *transaction;
    gint64 track_id, environment_id;
    GArray *points;
    Sheet own, former;
    Cell *merged;
};

static void take_point(const Value *columns, void *points)
{
    Point point = { .position = columns[0].integer, .snapshot_id = columns[1].integer };
    g_strlcpy(point.commit, columns[2].text, sizeof point.commit);
    g_array_append_val(points, point);
}

Window *window_open(Transaction *transaction, const Track *track, gint64 last, gint64 count)
{
    Window *window = g_new(Window, 1);
    *window = (Window){ .transaction = transaction,
                        .track_id = track->id,
                        .environment_id = track->environment_id,
                        .points = g_array_new(FALSE, FALSE, sizeof(Point)) };

    query_each(
        transaction,
        SQL("SELECT position, snapshot_id, hash FROM (SELECT position, snapshot_id, commit_id"
            " FROM points WHERE track_id = $1 AND position <= $2 ORDER BY position DESC"
            " LIMIT $3) AS latest CROSS JOIN commits WHERE id = commit_id ORDER BY position",
            INTEGER(track->id), INTEGER(last), INTEGER(count)),
        take_point, window->points);
    return window;
}

void window_free(Window *window)
{
    g_array_unref(window->points);
    g_free(window->own.cells);
    g_free(window->former.cells);
    g_free(window->merged);
    g_free(window);
}

const GArray *window_points(const Window *window)
{
    return window->points;
}

typedef struct {
    const GArray *points;
    const Sheet *sheet;
    guint index;
} Filling;

static void fill_point(const Value *columns, void *data)
{
    Filling *filling = data;
    const GArray *points = filling->points;
    while (filling->index < points->len &&
           g_array_index(points, Point, filling->index).position < columns[0].integer)
        filling->index++;
    if (filling->index == points->len)
        return;

    CellReader reader =
        cell_reader(columns[1].span.data, columns[1].span.size, filling->sheet->block);
    for (Cell cell; cell_read(&reader, &cell);)
        if (!cell.is_provisional)
            filling->sheet->cells[cell.series % BLOCK_SIZE * points->len + filling->index] = cell;
}

/* A subquery, since PostgreSQL may answer a join by reading the block of every snapshot. */
#define CELLS_AT_POINT                                                    \
    "(SELECT cells FROM blocks WHERE environment_id = $2 AND number = $3" \
    " AND blocks.snapshot_id = points.snapshot_id)"

static const Cell *read_sheet(const Window *window, Sheet *sheet, int series)
{
    const GArray *points = window->points;

    if (!sheet->cells || sheet->block != series / BLOCK_SIZE) {
        g_free(sheet->cells);
        *sheet = (Sheet){ series / BLOCK_SIZE, g_new0(Cell, (size_t)BLOCK_SIZE * points->len + 1) };

        if (points->len > 0)
            query_each(window->transaction,
                       SQL("SELECT position, " CELLS_AT_POINT " FROM points WHERE track_id = $1"
                           " AND position BETWEEN $4 AND $5 ORDER BY position",
                           INTEGER(window->track_id), INTEGER(window->environment_id),
                           INTEGER(sheet->block), INTEGER(g_array_index(points, Point, 0).position),
                           INTEGER(g_array_index(points, Point, points->len - 1).position)),
                       fill_point, &(Filling){ points, sheet, 0 });
    }
    return sheet->cells + (size_t)(series % BLOCK_SIZE) * points->len;
}

const Cell *window_read(Window *window, Catalog *catalog, int series)
{
    int lineage[MAX_FORMER_NAMES];
    size_t names = catalog_lineage(catalog, series, lineage), count = window->points->len;
    const Cell *own = read_sheet(window, &window->own, series);
    if (names <= 1 || count == 0)
        return own;

    g_free(window->merged);
    window->merged = g_memdup2(own, count * sizeof *own);
    for (size_t name = 1; name < names; name++) {
        const Cell *former = read_sheet(window, &window->former, lineage[name]);
        for (size_t i = 0; i < count; i++)
            if (window->merged[i].count == 0)
                window->merged[i] = former[i];
    }
    return window->merged;
}

gint64 store_find_later_point(Transaction *transaction, const Track *track, gint64 from,
                              gint64 distance)
{
    gint64 position = query_integer(
        transaction, SQL("SELECT position FROM points WHERE track_id = $1 AND position >= $2"
                         " ORDER BY position LIMIT 1 OFFSET $3",
                         INTEGER(track->id), INTEGER(from), INTEGER(distance)));
    return position ? position : G_MAXINT64;
}

gint64 store_count_points(Transaction *transaction, const Track *track, gint64 from, gint64 limit)
{
    return query_integer(transaction,
                         SQL("SELECT count(*) FROM (SELECT position FROM points WHERE track_id = $1"
                             " AND position >= $2 LIMIT $3) AS later",
                             INTEGER(track->id), INTEGER(from), INTEGER(limit)));
}

typedef struct {
    const Track *track;
    int series;
    GArray *points;
    gint64 wanted, rows, before;
} Plotting;

static void plot_point(const Value *columns, void *data)
{
    Plotting *plotting = data;
    plotting->rows++;
    plotting->before = columns[0].integer;

    Cell cell;
    CellReader reader =
        cell_reader(columns[1].span.data, columns[1].span.size, plotting->series / BLOCK_SIZE);
    if (plotting->wanted == 0 || !cell_find(&reader, plotting->series, &cell) ||
        cell.is_provisional)
        return;

    PlotPoint point = { .position = columns[0].integer,
                        .time = columns[3].integer,
                        .value = cell.value,
                        .definition = cell.definition,
                        .track = plotting->track };
    memcpy(point.commit, columns[2].text, strnlen(columns[2].text, sizeof point.commit - 1));
    g_array_append_val(plotting->points, point);
    plotting->wanted--;
}

void store_read_plot(Transaction *transaction, const Track *track, int series, gint64 count,
                     GArray *points)
{
    Plotting plotting = { track, series, points, .wanted = count, .before = G_MAXINT64 };

    /* A block may lack the series, so as many rows as values may not be enough. */
    for (gint64 limit = count; plotting.wanted > 0; limit = MIN(limit, G_MAXINT32) * 2) {
        plotting.rows = 0;
        query_each(
            transaction,
            SQL("SELECT position, " CELLS_AT_POINT ", hash, COALESCE(time, seen_at)"
                " FROM points CROSS JOIN commits WHERE track_id = $1 AND commits.id = commit_id"
                " AND position < $4 ORDER BY position DESC LIMIT $5",
                INTEGER(track->id), INTEGER(track->environment_id), INTEGER(series / BLOCK_SIZE),
                INTEGER(plotting.before), INTEGER(limit)),
            plot_point, &plotting);
        if (plotting.rows < limit)
            return;
    }
}
