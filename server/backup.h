/* backup.h - copy an installation, which may be running, into a new folder. */
#pragma once

#include "server/data.h"

/* The folder appears only once all of it is on the disk. The installation is not changed, not even
 * migrated. */
bool backup_make(const DataOptions *data, const char *folder, GError **error);
