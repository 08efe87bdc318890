/* engine.h - ways to count the instructions that a command executes, threads and children included.
 *
 * Engines count by different rules, so their results never meet in a row.
 */
#pragma once

#include "core/event.h"
#include "worker/disk/looks.h"
#include "worker/engines/profile.h"
#include "worker/sandbox/launcher.h"

typedef struct {
    const char *const *command; /* NULL-terminated; looked up in PATH. */
    guint seed;                 /* Picks the pinned world, in an engine that pins one. */
    bool native_cpu;            /* Show the real CPU, in an engine that shows a model. */
    const char *measure;        /* Count only within this function. May be NULL. */
    guint clock_rate;       /* In ns for each instruction, in an engine that pins it; 0 means 1. */
    bool wants_heap;        /* From an engine that can count allocations. It takes longer. */
    bool ignores_page_ends; /* In the C library's string functions, if the engine can. */
    bool wants_profile;
    bool wants_calls; /* In the profile, from an engine that can take call stacks. */
    Looks *looks;     /* Gets what the command looks at, from an engine that keeps a trail. */
    EventSet events;  /* For an engine that can count them too. */
} Counting;

typedef struct {
    Ending ending;
    guint64 instructions;
    bool is_threaded; /* Threads or processes ran at once, so the count may not repeat. */
    bool has_read_clock;
    guint failed_processes, crashed_processes; /* In the whole tree, if the engine can tell. */
    bool has_overread; /* Then it can be counted only if it heeds the ends of pages. */
    bool has_heap;
    guint64 heap_allocations, heap_bytes; /* Calls of malloc and its like, and what they asked. */
    char *refusal;   /* Why the engine could not count this command; then there is no count. */
    GBytes *profile; /* If one was wanted, and the engine makes them. It is yet to be read. */
    Tally tally;     /* Those of the events that it counted. */
} Count;

typedef struct {
    const char *name;
    bool makes_profiles;
    bool keeps_trail;
    bool pins_clock; /* At 1 ns for each instruction. */

    /* Fails, saying what is missing, if this machine cannot run the engine. */
    bool (*probe)(GError **error);

    /* Text for the environment's fingerprint, which changes when the same program could count
     * differently: the version of the counting rules, and the CPU as the program sees it. */
    char *(*describe)(bool native_cpu);

    /* Runs the command once. Whatever the command leaves in the launcher's folder is untrusted. */
    bool (*count)(const Launcher *launcher, const Counting *counting, Count *count, GError **error);

    /* NULL if it is damaged. Only a reader does this with what a sandbox left. */
    Profile *(*read_profile)(GBytes *profile);
} Engine;

/* By name, or for NULL and "auto" the best that this machine can run. */
const Engine *engine_find(const char *name, GError **error);

/* Whether or not this machine can run it; NULL if there is none. */
const Engine *engine_named(const char *name);

/* The real CPU's model and features. */
char *engine_describe_cpu(void);

/* Whether the engine is why there is no count. A command that was stopped at a limit leaves none
 * either, but then the limit is the cause. */
bool count_is_refused(const Count *count);

void count_clear(Count *count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Count, count_clear)
