/* results.h - the files that the translator leaves in its output folder, for the engine. */
#pragma once

#include <stdint.h>

#include "worker/trail/trail.h"

/* Raise it whenever the same program could count differently. */
#define COUNTING_RULES 3

/* The model that the program sees, unless it is shown the real processor. */
#define PINNED_CPU "x86-64-v3"
#define PINNED_CPU_COUNT 2

#define SUMMARY_FILE "summary"
#define PROFILE_FILE "profile"

/* The start of SUMMARY_FILE, which all processes map and add to. */
typedef struct {
    _Atomic uint64_t instructions;
    _Atomic uint64_t heap_allocations, heap_bytes;
    _Atomic uint64_t profile_size;
    _Atomic uint32_t processes_started, processes_ended; /* They differ if a count is missing. */
    _Atomic uint32_t processes_failed, processes_crashed;
    _Atomic uint32_t is_threaded;
    _Atomic uint32_t has_read_clock; /* Or set a timer, or waited until a time-out. */
    _Atomic uint32_t is_refused;
    _Atomic uint32_t has_overread; /* It is refused only because it ignored the ends of pages. */
    char refusal[256];
    Trail trail;
} Summary;

/* PROFILE_FILE is a series of these. One without instructions gives a name to its file's number,
 * until the next that does: `offset` bytes follow it, as long as some entries, that end in NUL. An
 * empty name stands for code that is in no file. */
typedef struct {
    uint64_t offset;
    uint64_t executions;
    uint32_t instructions;
    uint32_t file;
} ProfileEntry;

/* In place of the instructions, this marks two entries that are one context of a call tree. The
 * first is the place that was called, with the context's own instructions as its executions. The
 * second is the place of the call, with how many contexts back the caller's stands; 0 for a root.
 */
#define CALL_ENTRY UINT32_MAX

#define MAX_PROFILE_FILES 65536
