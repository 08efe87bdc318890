/* window.h - read a track's values: many series over a few points, or one over all of them.
 *
 * A series' former names fill in where it has no value. Provisional values are left out.
 */
#pragma once

#include "server/store/series.h"
#include "server/store/tracks.h"

typedef struct {
    gint64 position, snapshot_id;
    char commit[65];
} Point;

typedef struct Window Window;

/* The track's last `count` points up to the position. It lasts no longer than the transaction. */
Window *window_open(Transaction *transaction, const Track *track, gint64 last, gint64 count);
void window_free(Window *window);

/* Of Point, oldest first. */
const GArray *window_points(const Window *window);

/* A cell for each point, borrowed until the next call. It is quickest in the order of numbers. */
const Cell *window_read(Window *window, Catalog *catalog, int series);

/* The position of the track's point that is `distance` after the first one at or past `from`; the
 * greatest integer if it has none. */
gint64 store_find_later_point(Transaction *transaction, const Track *track, gint64 from,
                              gint64 distance);

/* How many points it has from the position on, up to a limit. */
gint64 store_count_points(Transaction *transaction, const Track *track, gint64 from, gint64 limit);

typedef struct {
    gint64 position, time;
    double value;
    guint32 definition;
    const Track *track;
    char commit[65];
} PlotPoint;

/* Appends the series' last `count` values under this very name, newest first. */
void store_read_plot(Transaction *transaction, const Track *track, int series, gint64 count,
                     GArray *points);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)
