/* limits.h - what one step of a job, a build or a run of a benchmark, may use. */
#pragma once

#include "core/error.h"

typedef struct {
    guint64 build_time, run_time, read_time; /* In seconds. */
    guint64 memory, disk, output;            /* In bytes. */
    guint64 processes;
    guint64 cache; /* In bytes, for all that is kept between jobs. */
} Limits;

/* The defaults, changed by each NAME=VALUE. `settings` may be NULL. */
bool limits_parse(GStrv settings, Limits *limits, GError **error);
