/* latecomer.h - keep an old CI job, slow or run again, from canceling a newer revision. */
#pragma once

#include "server/store/database.h"

/* The key under which to weigh the head apart, if the review has moved on to another since
 * `pushed_at`; else NULL. `review` may be NULL, and the time 0. */
char *latecomer_key(Transaction *transaction, gint64 project_id, const char *review,
                    const char *head, gint64 pushed_at);
