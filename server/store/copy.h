/* copy.h - copy a SQLite database into an empty PostgreSQL one, whatever tables it has. */
#pragma once

#include "core/json.h"

/* All or nothing: each table is read back and compared before the copy is committed. The source
 * must not be in use, and nothing can use it meanwhile. Returns each table's number of rows. */
json_t *database_copy(const char *source_url, const char *target_url, GError **error);
