/* retention.h - let old logs and profiles go. Numbers, verdicts and blame stay. */
#pragma once

#include "server/store/database.h"

/* Expires revisions that ended over `days` ago, for a moment only: call it again and again. Servers
 * that meet on one revision write the same thing. */
void retention_sweep(Database *database, int days);
