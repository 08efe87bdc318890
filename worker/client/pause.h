/* pause.h - sleep, but not through a request to stop. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Returns false if `stop`, which may be NULL, is set before the time is up. */
bool pause_unless(const atomic_bool *stop, GTimeSpan time);
