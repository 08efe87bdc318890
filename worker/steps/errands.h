/* errands.h - work that is done on threads of its own. Its runs take turns, as turns.h says. */
#pragma once

#include "core/error.h"

typedef bool (*Work)(void *item, GError **error);

typedef struct Errand Errand;

Errand *errand_start(Work work, void *item);

/* Waits for it, and frees it. Sets the error unless that is set already. */
bool errand_finish(Errand *errand, GError **error);

/* Does the work on each item, all at once. */
bool errands_run(Work work, const GPtrArray *items, GError **error);
