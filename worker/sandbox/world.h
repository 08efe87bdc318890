/* world.h - what a command sees in the sandbox, as a command line for bubblewrap. */
#pragma once

#include "worker/sandbox/orders.h"
#include "worker/sandbox/sandbox.h"

typedef struct {
    GPtrArray *arguments;
    GArray *descriptors; /* Of files that bubblewrap reads; each keeps its number. */
    GPtrArray *staged;   /* Folders to stage; see account.h. */
    GError *error;       /* The first thing that went wrong. */
} World;

World *world_new(const Session *session, const Launch *launch, const Orders *orders,
                 GError **error);
void world_free(World *world);

/* These append arguments. A file's text ends at `end`, or at its NUL if that is NULL. */
void world_add(World *world, ...) G_GNUC_NULL_TERMINATED;
void world_add_number(World *world, guint64 number);
void world_add_file(World *world, const char *inside, const char *start, const char *end);
void world_add_open_file(World *world, const char *inside, int file); /* It takes the file. */
void world_add_system(World *world, const Session *session);

/* The folder of the host, the same inside, that holds the path; or NULL. */
const char *world_folder_of(const Sandbox *sandbox, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)
