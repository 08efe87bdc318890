/* world.h - what all processes of one command share, through a file that each of them maps. */
#pragma once

#include "worker/translator/results.h"
#include "worker/translator/system.h"

#define MAX_REAL_ID (4 * MB) /* The kernel's limit. */
#define MAX_TASKS (1 * MB)

typedef struct {
    u64 seed;
    u64 clock_rate; /* In ns for each instruction. */
    bool shows_native_cpu, ignores_page_ends;
    bool wants_profile, wants_calls, wants_heap, wants_trail;
    char measure[PATH_SIZE]; /* The function to count within, or nothing. */
} Settings;

/* In ns of the pinned clock. */
typedef struct {
    u64 elapsed, cpu, children_cpu;
} Times;

/* A process or a thread. */
typedef struct {
    int real_id;
    bool is_running_process;

    /* Left for the next program at exec, and for the parent at exit. */
    Times times;
    u64 random, signal_mask;
} Task;

typedef struct {
    Summary summary;
    Settings settings;
    _Atomic u64 waited_until; /* The latest time at which a wait of any process ran out. */
    _Atomic u32 task_count;
    Task tasks[MAX_TASKS];
    int pinned_ids[MAX_REAL_ID];
} World;

extern World *world;
extern char world_folder[PATH_SIZE];

static inline bool is_measuring(void)
{
    return *world->settings.measure;
}

static inline bool wants_hooks(void)
{
    return is_measuring() || world->settings.wants_heap;
}

/* The first process passes settings; the others find them there. */
void world_open(const char *folder, const Settings *settings);

void world_append_profile(const void *entries, size_t size);
