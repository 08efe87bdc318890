/* historian.h - the thread that has branches fetched when they are due, and finds changes. */
#pragma once

#include "server/store/database.h"

typedef struct Historian Historian;

Historian *historian_start(Database *database);
void historian_stop(Historian *historian);
