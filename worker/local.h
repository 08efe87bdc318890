/* local.h - weigh a change in the user's own repository, with results kept in the cache. */
#pragma once

#include "worker/parts.h"

typedef struct {
    const char *repository; /* A path at or below its root. */
    RevisionSpec revision;
    PartChoice choice;
    bool fresh;
    const atomic_bool *canceled;
    void (*progress)(const char *step);
    Transcript *transcript; /* May be NULL. */
} LocalWeighing;

json_t *weigh_locally(Workshop *workshop, const LocalWeighing *request, GError **error);
