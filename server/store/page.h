/* page.h - which part of a list to read. Lists run from the newest row to the oldest. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 before; /* Only rows with a smaller id. */
    gint64 limit;
} Page;
