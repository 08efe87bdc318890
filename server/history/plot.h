/* plot.h - one series along a branch, under all its names and in one or all environments. */
#pragma once

#include "server/store/window.h"

#define ALL_ENVIRONMENTS "*"

typedef struct {
    const SeriesInfo *series;
    gint64 branch_id;
    const char *environment; /* NULL: the one last used for the series. */
    gint64 limit;            /* How many of the newest points. */

    GArray *tracks; /* All the branch's. */
    GArray *points; /* Of PlotPoint, oldest first. */
} Plot;

void plot_read(Transaction *transaction, Catalog *catalog, Plot *plot);
void plot_clear(Plot *plot);

/* Those among its points, oldest first, as the API shows them. */
json_t *plot_list_changes(Transaction *transaction, const Plot *plot);

/* The environment's recent points up to the commit, or the default branch's latest if the commit is
 * on no branch; NULL if there are none. */
Window *plot_open_recent(Transaction *transaction, gint64 project_id, gint64 commit_id,
                         const char *environment);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)
