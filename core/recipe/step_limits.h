/* step_limits.h - the `limits` of tare.yml. They can only narrow the operator's. */
#pragma once

#include "core/yaml.h"

typedef enum {
    STEP_FETCH,
    STEP_BUILD,
    STEP_SETUP,
    STEP_RUN,
    STEP_COUNT,
} JobStep;

/* In seconds and bytes; 0 sets none. */
typedef struct {
    guint64 time, memory, disk, output;
} StepLimits;

/* A YamlReader into StepLimits[STEP_COUNT]. */
bool step_limits_read(Yaml value, void *into, GError **error);
