/* stack.h - layers, read from outside as a sandbox's overlay shows them inside.
 *
 * A higher layer's file hides a lower one's, and folders merge. A whiteout, which is a character
 * device, removes what lies below it. Nothing may write to the layers meanwhile.
 */
#pragma once

#include "core/error.h"

#include <sys/stat.h>

#define MAX_LAYERS 10

typedef struct {
    const char *layers[MAX_LAYERS]; /* The lowest first. */
    guint count;
} Stack;

/* What a stack has at one path. */
typedef struct {
    Stack from;         /* The file's layer, or all that the folder is merged from; else empty. */
    struct stat status; /* Zero if there is nothing. */
    bool is_unknown;    /* It cannot be read from outside. */
} Node;

/* Adds a layer on top, unless it is NULL. */
void stack_push(Stack *stack, const char *layer);

/* `folder` is the `from` of the path's parent, or for a name in the root the whole stack. */
Node stack_step(const Stack *folder, const char *path);

/* The path on this machine of a node that exists. */
char *node_path(const Node *node, const char *path);

/* Adds to a set the names at `path` in the folder's layers, from the one at `lowest` up. Returns
 * false if one cannot be listed. */
bool stack_list(const Stack *folder, guint lowest, const char *path, GHashTable *names);

/* Visits each regular file below a folder, in the order of their names, until a visit is false. */
typedef bool (*StackVisit)(const char *path, const struct stat *status, void *data);
void stack_walk(const Stack *stack, const char *path, StackVisit visit, void *data);

/* A write to a lower layer's file goes to a copy, which its other hard links do not share. Tells
 * whether `layer` may hold such a copy. */
bool stack_has_parted_links(const Stack *below, const char *layer);

/* Follows symbolic links, none of which can lead out. `real` gets the path without them. */
Node stack_find(const Stack *stack, const char *path, GString *real);

/* Gives -1 for all but a regular file. */
int stack_open(const Stack *stack, const char *path);
