/* rules.h - thresholds and what decides, for results that are compared where no tree is at hand. */
#pragma once

#include "core/history/cell.h"
#include "core/recipe/recipe.h"
#include "core/verdict/difference.h"
#include "server/store/series.h"

/* The default branch's tare.yml as last fetched, else the project's; NULL if there is neither. */
Recipe *rules_read(Transaction *transaction, gint64 project_id);

/* In percent. */
double rules_floor(const Recipe *rules, const SeriesInfo *series);
bool rules_let_decide(const Recipe *rules, const SeriesInfo *series, bool is_imported);

/* The step of an imported value's last digit, or 0 for counts and sizes: from one allocation to two
 * is no rounding. */
float rules_rounding(const SeriesInfo *series, const Cell *cell);

/* Counts were taken in the same series of pinned worlds, so their samples pair up. */
Difference rules_compare_counts(const Cell *base, const GArray *base_samples, const Cell *head,
                                const GArray *head_samples, double floor);

/* Whether a move in that direction is for the worse. */
Status rules_direction(const SeriesInfo *series, bool is_imported, double change);
