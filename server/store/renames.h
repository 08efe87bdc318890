/* renames.h - former names. No result is moved: a series only names the one that it continues. */
#pragma once

#include "server/store/database.h"

/* From now on the benchmark, and each case and variant of it, continues the history of `former`, or
 * for NULL of none. Returns whether that is news. */
bool store_rename(Transaction *transaction, gint64 project_id, const char *name,
                  const char *former);

/* The name is in use, so it is no other's former name. */
void store_reclaim_name(Transaction *transaction, gint64 project_id, const char *name);

/* For series that are new. */
void store_link_former_names(Transaction *transaction, gint64 project_id);

/* Rows of {name, former}. */
json_t *store_list_renames(Transaction *transaction, gint64 project_id);
