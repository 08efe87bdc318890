/* sandbox.h - run a stranger's commands: no network, no host files but the system's, no root.
 *
 * A command's own files come from a layer: a folder that holds what it sees as /tare (the checkout
 * in src/, and home/) and as /tmp. Both sides of a revision see the same paths and variables.
 */
#pragma once

#include "worker/disk/looks.h"
#include "worker/sandbox/launcher.h"
#include "worker/sandbox/limits.h"

#include <stdatomic.h>

#define CHECKOUT_INSIDE "/tare/src"
#define CHECKOUT_IN_LAYER "tare/src"

/* The launcher's folder. */
#define FOLDER_INSIDE "/run/tare/out"

#define MAX_CAPTURED (64 << 20)

/* Where tare.h writes, in the launcher's folder. */
#define TIMERS_FILE "timers"

/* The time of every checked-out file, and SOURCE_DATE_EPOCH. */
#define SOURCE_TIME 1704067200

typedef struct {
    Limits limits;
    GStrv mounts; /* Real paths of the operator's folders, shown beside the system. */
    char *root;   /* The real path of an unpacked image that stands for the system, or NULL. */
    GStrv variables, fetch_variables; /* The operator's, as NAME=VALUE. */
} Sandbox;

/* In a CompilerCache's tools/, before the name space. */
#define GO_CACHE_PREFIX "go-"

/* Where a build's compilers keep their objects. Without `shared` they keep none. Both are made by
 * sandbox_make_cache. */
typedef struct {
    const char *shared; /* Written only if there is no layer. */
    const char *layer;
    const char *name_space;
    bool serves_go;
    bool leaves_go_at_home; /* Go's cache stays a part of the build, where benchmarks find it. */
} CompilerCache;

/* Gets a command's output as it comes, on the thread that runs it, and must not dawdle. A
 * piece that is NULL ends it. */
typedef struct {
    void (*take)(void *data, const char *piece, size_t size); /* May be NULL. */
    void *data;
} Tap;

/* One command's stay in a sandbox. Fill in the first group, and call session_start. */
typedef struct {
    Launcher launcher;

    const Sandbox *sandbox;
    Stack stack;                         /* The layers that it only reads. */
    const char *writes_to;               /* The layer that keeps its writes; NULL drops them. */
    const CompilerCache *compiler_cache; /* Only a build has one. */
    const char *const *watched;          /* Paths inside. */
    GHashTable *opened;                  /* Gets those of them that the command opens. */
    Looks *looks;                        /* If set, gets what a line of shell looks at. */
    bool keeps_streams;                  /* Keeps stdout and stderr whole, and apart. */
    bool is_fetch;                       /* Shares this machine's network. */
    bool has_timers;                     /* Turns on the timers of tare.h. */
    bool is_counted;                     /* Threads that spin would then add luck. */
    guint64 seconds;
    guint64 spent;              /* Of those, in ns, by the build's earlier stages. */
    const char *weighed_folder; /* For the disk limit, in place of `writes_to`. */
    const atomic_bool *canceled;
    Tap tap;

    GString *log;        /* The end of its output. */
    GString *streams[2]; /* If kept. One that was too long ends just past MAX_CAPTURED. */
} Session;

/* Fails, saying how to fix it, if no command can run. `scratch` is a folder to try in. */
bool sandbox_probe(const Sandbox *sandbox, const char *scratch, GError **error);

/* The path by which a command knows a file of the repository. */
char *checkout_path_inside(const char *name);

/* The other way: a part of `path`, or all of it if it lies outside the checkout. */
const char *checkout_name_of(const char *path);

/* Makes the folders of an empty layer. */
bool sandbox_make_layer(const char *layer, GError **error);

/* Makes those folders of a CompilerCache that are missing. */
bool sandbox_make_cache(const char *cache, GError **error);

/* Makes a folder, and all in it, the sandbox user's, with the times and modes of a checkout. */
void sandbox_hand_over(const char *folder);

/* The same for one name, but for its mode. */
void sandbox_hand_over_one(int folder, const char *name);

/* Makes the launcher, whose folder goes under `scratch`. */
bool session_start(Session *session, const char *scratch, GError **error);
void session_clear(Session *session);

/* How many this process has started. */
guint session_count(void);

/* Opens a regular file that a command would see, by its path inside; else -1. The session need not
 * be started. */
int session_open(const Session *session, const char *path);

/* Runs a line of shell in the checkout. */
bool session_run_line(Session *session, const char *line, Ending *ending, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)
