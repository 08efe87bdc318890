/* trail.h - record what a command looks at in /tare and /tmp, from its system calls.
 *
 * The translator and the runner both keep a trail, so this needs nothing of a C library but
 * strings. A call is noted before it runs. Its path is resolved then as the kernel would, and each
 * name on the way is noted too, whether or not it exists. So the trail holds only real paths.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRAIL_PATH_SIZE 4096
#define TRAIL_SLOTS (1 << 20)
#define TRAIL_ROOM (64 << 20)

/* What the outcome of a call depends on. */
typedef enum {
    LOOK_PASS = 1,    /* That the name is there, its kind and its mode. */
    LOOK_LINK = 2,    /* Where a link leads. */
    LOOK_STAT = 4,    /* Its size. */
    LOOK_READ = 8,    /* Its content. Any opening counts. */
    LOOK_LIST = 16,   /* A folder's names. */
    LOOK_ALL = 32,    /* All of it and below it, since the command moves or alters it. */
    LOOK_GLANCE = 64, /* A stat by a program that only asks whether a source is there. */
    LOOK_MOVE = 128,  /* With LOOK_ALL: it is renamed, which an overlay can refuse. */
} Look;

/* In memory that all of the command's processes share. It starts as zeros. */
typedef struct {
    bool is_raw;                   /* An order: keep repeats, and paths outside /tare and /tmp. */
    _Atomic uint8_t is_unsure;     /* Something is missing. */
    _Atomic uint8_t was_disturbed; /* The command could not do what it does when nobody watches. */
    _Atomic uint8_t has_shifted;   /* What is known of a path may no longer hold. */
    uint8_t marks_glances;         /* An order: without it, a glance is a stat like any other. */
    _Atomic uint64_t size;
    _Atomic uint64_t seen[TRAIL_SLOTS]; /* Hashes of entries. */
    char entries[TRAIL_ROOM];           /* Each a Look, a path and a NUL. */
} Trail;

/* The folder that a descriptor last stood for. Asking /proc takes longer than most calls. */
typedef struct {
    uint64_t device, inode;
    char path[TRAIL_PATH_SIZE];
} KnownFolder;

typedef struct Tracker Tracker;

struct Tracker {
    Trail *trail;
    int thread; /* That makes the call; 0 for our own. */
    /* Copies a text of the thread's. Returns false if there is none. */
    bool (*read_text)(const Tracker *tracker, char text[TRAIL_PATH_SIZE], uint64_t address);
    KnownFolder *known;                           /* May be NULL. Only for our own thread. */
    bool (*only_glances)(const Tracker *tracker); /* May be NULL. */
};

/* Calls from here on are newer than this file, and may do anything. */
#define TRAIL_UNKNOWN_CALLS 470

/* Whether a system call bears on the trail. */
bool trail_follows(uint64_t number);

void trail_note_call(const Tracker *tracker, uint64_t number, const uint64_t arguments[6]);

/* The program that includes this supplies it. Returns minus the error number on failure. */
long trail_system_call(long number, long a, const void *b, void *c, long d);
