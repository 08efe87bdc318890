/* checks.h - find benchmarks whose counts say nothing about the patch, and make them incomparable.
 */
#pragma once

#include "worker/steps/match.h"

/* It runs the system's copy of a library, a program or a Python module that the patch changes. */
void check_stand_ins(Match *match, const Series *series);

/* Whether any file that differs is named as a library is, or as one of the system's programs. */
bool may_have_stand_in(const Job *job);

/* On this side it fills a time budget. This may run it once more. */
bool check_clock(Match *match, const Series *series, GError **error);

/* A case that seems no worse has a time that is not the pinned clock's. Only that case is then
 * incomparable. This may run the head once more. */
bool check_cases(Match *match, GError **error);

/* A part of it fails on one side, and its shell does not say so. */
void check_processes(Match *match);
