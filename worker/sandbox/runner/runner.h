/* runner.h - the parts of the runner. */
#pragma once

#include "worker/sandbox/runner/sheet.h"

#include <sys/types.h>

/* counters.c: they start in the child when it executes the command, and follow its descendants. */
bool counters_open(const Sheet *sheet);
bool counters_read(Sheet *sheet);

/* limits.c */
void limits_apply(const Sheet *sheet);
Stop limits_check(const Sheet *sheet);

/* tracer.c: they do nothing unless a trail is wanted. After the fork, the child submits while the
 * runner seizes it. */
void tracer_prepare(Sheet *sheet);
void tracer_submit(void);
void tracer_seize(pid_t command);
void tracer_resume(pid_t thread, int status);

/* watch.c */
void watch_start(Sheet *sheet);
void watch_finish(Sheet *sheet);
