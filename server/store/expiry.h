/* expiry.h - find and empty revisions whose logs and profiles are past their time. */
#pragma once

#include "server/store/database.h"

/* The oldest that has not expired, or 0. */
gint64 store_find_revision_to_expire(Transaction *transaction, gint64 ended_before);

/* Removes its log, and replaces its report unless that is NULL. Only the first call counts. */
void store_expire_revision(Transaction *transaction, gint64 id, const json_t *report);
