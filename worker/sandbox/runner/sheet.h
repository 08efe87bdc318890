/* sheet.h - the memory that tare shares with the runner: what to do, and how it went. */
#pragma once

#include "worker/trail/trail.h"

#include <stdbool.h>
#include <stdint.h>

#define SHEET_MAX_COUNTERS 16

/* How long other processes may go on after the command itself has exited. */
#define STRAGGLER_SECONDS 30

/* The places in a sandbox whose files are held in memory. */
#define SCRATCH_FOLDER "/tmp"
#define SHARED_MEMORY_FOLDER "/dev/shm"

/* In the latter: what compilers keep for one command only. */
#define PASSING_CACHES "tare-caches"
#define PASSING_FOLDER SHARED_MEMORY_FOLDER "/" PASSING_CACHES

/* By a session's number. See sessions.c. */
#define SESSION_TRAIL PASSING_FOLDER "/trail-%d"

/* Where the translator finds its decoder when the system is an image, which has none. */
#define ZYDIS_IN_IMAGE "/run/tare/zydis.so"

typedef enum {
    STOP_NONE,
    STOP_TIME,
    STOP_MEMORY,
    STOP_PROCESSES,
    STOP_DISK,
    STOP_OUTPUT,
    STOP_STRAGGLERS,
} Stop;

typedef struct {
    /* Orders. The limits hold only in a sandbox, where the runner is process 1. */
    uint64_t seconds, memory, processes, disk;
    uint64_t spent; /* Of the seconds, in ns. */
    bool scratch_is_in_memory;
    bool waits_for_stragglers;
    bool randomises_addresses;
    uint32_t counter_count;
    uint32_t counter_types[SHEET_MAX_COUNTERS];
    uint64_t counter_configs[SHEET_MAX_COUNTERS];
    uint32_t watched_count;
    uint64_t trail_offset; /* From the start of the sheet; 0 if no trail is wanted. */

    /* The outcome. */
    bool has_ended;
    bool leaves_more_than_files;    /* A process, or something in shared memory. */
    int start_error, counter_error; /* Values of errno. */
    int wait_status;
    Stop stop;
    uint64_t wall_time, cpu_time, max_rss, context_switches;
    uint64_t counters[SHEET_MAX_COUNTERS];

    /* For each watched file a mark, '-' or '+' once it was opened, then its path and a NUL. */
    char watched[];
} Sheet;

static inline Trail *sheet_trail(Sheet *sheet)
{
    return sheet->trail_offset ? (Trail *)((char *)sheet + sheet->trail_offset) : NULL;
}
