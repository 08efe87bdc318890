/* checkup.h - try each thing that a report needs of this machine and of a project. */
#pragma once

#include "worker/workshop/workshop.h"

typedef enum {
    HEALTH_GOOD,
    HEALTH_LIMITED, /* Reports can be made without it. */
    HEALTH_BROKEN,
} Health;

/* Gets each finding. A problem's words say how to fix it. */
typedef struct {
    void (*add)(void *data, Health health, const char *subject, const char *words);
    void *data;
} Chart;

/* `root` is a project's folder, which need not have a tare.yml. Fails if an option is wrong. */
bool checkup(const WorkshopOptions *options, const char *root, const Chart *chart, GError **error);
