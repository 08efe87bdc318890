/* approval.h - what a maintainer may do about a revision: have it run, or accept its report. */
#pragma once

#include "server/store/database.h"

/* Releases the revision if it is held, and else submits it again. Either way it is approved.
 * `groups` may be NULL for those that it had. Returns the id of the revision that runs, or 0 with
 * ERROR_CONFLICT. */
gint64 store_rerun_revision(Transaction *transaction, gint64 id, const json_t *groups,
                            GError **error);

/* ERROR_CONFLICT unless it has a report that did not pass. */
bool store_accept_revision(Transaction *transaction, gint64 id, const char *by, const char *reason,
                           GError **error);
