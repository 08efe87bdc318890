/* parts.h - plan a revision's parts (core/parts/plan.h), and weigh them all on this machine. */
#pragma once

#include "worker/weigh.h"

/* There is always at least one. `groups` may be NULL. An error is as for weigh. */
json_t *parts_plan(const Weighing *weighing, const json_t *groups, GError **error);

/* The report on one part, as if it were the whole. */
json_t *parts_weigh_one(Workshop *workshop, const Weighing *weighing, const json_t *part,
                        GError **error);

typedef struct {
    const json_t *groups;
    const json_t *labels;        /* That this machine claims. */
    const char *const *variants; /* To weigh, or NULL for all. */
} PartChoice;

/* A variant whose own labels this machine lacks is a failure, since its name would mislead. */
json_t *parts_weigh_all(Workshop *workshop, const Weighing *weighing, const PartChoice *choice,
                        GError **error);
