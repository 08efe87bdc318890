/* settings.h - named values that belong to the installation as a whole. */
#pragma once

#include "server/store/database.h"

/* NULL if it was never set. */
char *store_read_setting(Transaction *transaction, const char *name);
void store_write_setting(Transaction *transaction, const char *name, const char *value);
