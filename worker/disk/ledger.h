/* ledger.h - about how many bytes a cache holds, without a look at each of its entries.
 *
 * It is a file of amounts, to which any process may append. It errs upwards, except for what is
 * added while it is being set.
 */
#pragma once

#include <glib.h>

void ledger_set(const char *cache, guint64 bytes);

/* Does nothing until it has been set. */
void ledger_add(const char *cache, guint64 bytes);

/* Infinite if it is missing or cut short. */
double ledger_sum(const char *cache);
