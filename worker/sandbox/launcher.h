/* launcher.h - somewhere to run a command: in a sandbox, or directly for `tare count`. */
#pragma once

#include "core/error.h"

#define MAX_COUNTERS 16
#define INPUT_FILE "input"

/* An executable that the binary embeds. */
typedef struct {
    const char *start, *end;
} Program;

/* An event for perf_event_open. */
typedef struct {
    guint32 type;
    guint64 config;
} Counter;

typedef struct {
    const char *const *arguments; /* NULL-terminated. */
    const Program *program;       /* If set, this runs instead of arguments[0]. */
    const char *input;            /* If set, the folder gets it as INPUT_FILE. */
    const Counter *counters;
    guint counter_count;
    bool randomises_addresses;
    bool keeps_trail;
} Launch;

/* How a launch ended. All its processes have, by then. */
typedef struct {
    int status;       /* As a shell gives it: the exit status, or 128 plus the signal. */
    char *failure;    /* NULL for status 0; else a phrase, such as "was killed by SIGSEGV". */
    bool was_stopped; /* At a limit. */
    bool is_over_disk;
    bool leaves_more_than_files;
    guint64 wall_time, cpu_time; /* In ns. */
    guint64 max_rss;             /* In bytes, of the largest process. */
    guint64 context_switches;
    guint64 counters[MAX_COUNTERS];
} Ending;

typedef struct Launcher Launcher;

struct Launcher {
    /* An empty folder that the command may write in, as we see it and as the command does. */
    const char *folder, *folder_inside;

    /* Fails only if the machine could not run it; a command that fails has an Ending. */
    bool (*run)(const Launcher *launcher, const Launch *launch, Ending *ending, GError **error);

    /* Opens a file by the path that the command knew it by. Returns -1 if it cannot. */
    int (*open)(const Launcher *launcher, const char *path);

    bool is_direct; /* The command is the user's own, so what it leaves needs no reader. */
};

/* The same as its `open`, and mapped; NULL if it cannot be. */
GMappedFile *launcher_map(const Launcher *launcher, const char *path);

/* For launchers. */
bool launcher_write_input(const Launcher *launcher, const Launch *launch, GError **error);

/* Runs commands on this machine, with our own streams and variables. */
Launcher *direct_launcher_new(GError **error);
void direct_launcher_free(Launcher *launcher);

void ending_clear(Ending *ending);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ending, ending_clear)
