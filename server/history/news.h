/* news.h - a branch's changes as the API lists them, and as a feed and a badge. */
#pragma once

#include "server/store/changes.h"
#include "server/store/series.h"

/* Those of `page.limit` commits, the latest first. Each has an `id`, which is its position. */
json_t *news_list(Transaction *transaction, gint64 project_id, gint64 branch_id, Page page);

/* Adds `before`, `after`, `percent` and `status` to a change, and returns it. */
json_t *news_add_amounts(json_t *change, const SeriesInfo *series, bool is_imported, double before,
                         double after);

/* feed.c. `page` is the address of the project's page, and `self` the feed's own. */
char *news_write_feed(const json_t *changes, const char *project, const char *page,
                      const char *self);

/* badge.c. The status of a change gives its colour, and may be NULL. */
char *news_draw_badge(const char *label, const char *message, const char *status);
