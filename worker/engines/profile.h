/* profile.h - how often each piece of code ran, summed over all threads and processes. */
#pragma once

#include "core/error.h"

/* Instructions that follow each other in a file, and all ran the same number of times. Blocks may
 * overlap or repeat; an instruction's executions are the sum over the blocks that hold it. */
typedef struct {
    guint64 offset; /* In the file. */
    guint64 executions;
    guint32 instructions;
} Block;

/* An executable or a library. */
typedef struct {
    char *path;         /* As the program saw it. Code that is in no file has a name in brackets. */
    GArray *blocks;     /* Of Block, in any order. */
    bool has_addresses; /* The offsets are link-time addresses, as Valgrind gives them. */
} CodeFile;

typedef struct {
    const CodeFile *file;
    guint64 offset;
} CodePlace;

/* A function, as reached through one chain of calls. */
typedef struct {
    guint parent; /* Its index, which is lower; a root is its own parent. */
    CodePlace site, target;
    guint64 instructions; /* Its own. */
} ProfiledCall;

typedef struct {
    GPtrArray *files; /* Of CodeFile. */
    GArray *calls;    /* Of ProfiledCall; empty unless they were wanted. */
} Profile;

/* Of what an engine leaves, in bytes. */
#define MAX_PROFILE_SIZE (2ULL << 30)

#define GENERATED_CODE "[generated code]"

Profile *profile_new(void);
void profile_free(Profile *profile);

/* Finds the file, or adds it. The profile owns it. */
CodeFile *profile_file(Profile *profile, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
