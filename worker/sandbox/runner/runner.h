/* runner.h - the parts of the runner. */
#pragma once

#include "worker/sandbox/runner/bpf.h"
#include "worker/sandbox/runner/sheet.h"

#include <sys/types.h>

/* counters.c: they start in the child when it executes the command, and follow its descendants. */
bool counters_open(const Sheet *sheet);
bool counters_read(Sheet *sheet);

/* limits.c */
void limits_apply(const Sheet *sheet);
Stop limits_check(const Sheet *sheet);

/* nameless.c: in bytes. */
typedef struct {
    uint64_t memory, disk;
} Nameless;

Nameless nameless_sum(void);

/* system_v.c: in bytes, and 0 only if there are none. */
uint64_t system_v_sum(void);

/* tracer.c: they do nothing unless a trail is wanted. After the fork, the child submits while the
 * runner seizes it. */
void tracer_prepare(Sheet *sheet);
void tracer_submit(void);
void tracer_seize(pid_t command);
void tracer_resume(pid_t thread, int status);
void tracer_note(pid_t thread, uint64_t number, const uint64_t *arguments);
bool tracer_read_text(pid_t thread, char text[TRAIL_PATH_SIZE], uint64_t address);

/* sessions.c */
void sessions_note(const Tracker *tracker, uint64_t number, const uint64_t *arguments);

/* filter.c: installing gives -1, or with notifications the listener's descriptor. */
int filter_install(bool notifies);
bool filter_notifies(uint64_t number);

/* listener.c. A signal ends the wait for its answer, and the call would fail with EINTR, as no
 * shell expects of stat. So a thread that has stopped for one is made to repeat its call. */
#ifdef __x86_64__
bool listener_can_serve(pid_t command);
bool listener_start(pid_t command, int descriptor);
void listener_forgive_signal(pid_t thread);
#else
#define listener_can_serve(command) false
#define listener_start(command, descriptor) false
#define listener_forgive_signal(thread) (void)0
#endif

/* watch.c */
void watch_start(Sheet *sheet);
void watch_finish(Sheet *sheet);
