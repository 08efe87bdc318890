/* sizes.h - how much code and data a binary puts in memory. Debug information is neither. */
#pragma once

#include "worker/explain/binary.h"

typedef struct {
    guint64 code, data;
} Sizes;

Sizes binary_sizes(const Binary *binary);

/* Of that code and data, without the build id, which the debug information moves too. */
char *binary_digest(const Binary *binary);
