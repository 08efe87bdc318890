/* runner.h - the parts of the runner. */
#pragma once

#include "worker/sandbox/runner/sheet.h"

/* counters.c: they start in the child when it executes the command, and follow its descendants. */
bool counters_open(const Sheet *sheet);
bool counters_read(Sheet *sheet);

/* limits.c */
void limits_apply(const Sheet *sheet);
Stop limits_check(const Sheet *sheet);

/* watch.c */
void watch_start(Sheet *sheet);
void watch_finish(Sheet *sheet);
