/* workshop.h - what this machine weighs revisions with: a sandbox, an engine and a cache folder. */
#pragma once

#include "worker/disk/room.h"
#include "worker/engines/engine.h"
#include "worker/sandbox/sandbox.h"

typedef struct Workshop {
    Sandbox sandbox;
    const Engine *engine;
    char *cache;
    GStrv allowed_submodules; /* May be NULL. */
} Workshop;

/* As the operator typed them. NULL or 0 picks the default. */
typedef struct {
    char *cache;  /* The folder for mirrors, builds and compiler caches. */
    char *engine; /* auto, translator, perf or valgrind. */
    GStrv mounts; /* Folders that builds and benchmarks may read, beside the system's. */
    char *root;   /* A root file system to show instead of this machine's. */
    GStrv variables, fetch_variables; /* NAME=VALUE. */
    GStrv allowed_submodules;         /* Addresses under which a patch may add one. */
    GStrv limits;                     /* NAME=VALUE, such as memory=8G. */
} WorkshopOptions;

void workshop_options_clear(WorkshopOptions *options);

/* One for each member. */
void workshop_add_options(GOptionContext *context, WorkshopOptions *options);

/* Fails, saying how to fix it, if the sandbox or the engine cannot start. Any number of threads
 * may use one Workshop, and any number of processes one cache folder. */
Workshop *workshop_open(const WorkshopOptions *options, GError **error);
void workshop_free(Workshop *workshop);

/* Gives up as much of the cache as its disk needs, and says what room there is then. */
Room workshop_make_room(const Workshop *workshop);

/* Empties the cache if a full disk caused the error. Returns whether to try again. */
bool workshop_clear_after(const Workshop *workshop, const GError *error);

/* Where the project's mirror belongs. `project` is any text that tells it from others. */
char *workshop_mirror_folder(const Workshop *workshop, const char *project);

/* And where those of its submodules do. */
char *workshop_submodule_folder(const Workshop *workshop, const char *project);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WorkshopOptions, workshop_options_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)
