/* deferred.h - the libraries for git and the network, which only some commands load.
 *
 * With the forty that they bring along, they take longer to load than `tare count` takes to count a
 * small program. So the binary calls them through a table, which scripts/defer-libraries writes.
 */
#pragma once

#include "core/error.h"

/* Call this before any function of those that cli/rules.mk lists. */
bool deferred_load(GError **error);
