/* copy_table.h - copy one table from SQLite to PostgreSQL, and check that it reads back the same.
 */
#pragma once

#include "server/store/driver.h"

bool table_copy(Transaction *source, Transaction *target, const char *name, gint64 *count,
                GError **error);

/* A query without parameters, whose text lasts as long as a literal's. */
Query query_of(const char *format, ...) G_GNUC_PRINTF(1, 2);
