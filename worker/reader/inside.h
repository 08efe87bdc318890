/* inside.h - being a reader: the only ways by which it learns anything. See reader.h. */
#pragma once

#include "worker/reader/wire.h"
#include "worker/sandbox/launcher.h"

typedef struct {
    const char *name;
    json_t *(*answer)(json_t *facts, GError **error); /* An object or an array. */
} Answerer;

/* Returns at once unless the program was started as a reader. The list ends with an empty one. */
void reader_main(int argc, char **argv, const Answerer *answerers);

/* Takes the call, and returns the worker's reply. */
json_t *inside_call(json_t *call);

/* Empty if the question has none. */
GBytes *inside_paper(guint index);

/* Opens one side's files, and runs commands among them. */
const Launcher *inside_launcher(guint side);

/* The paths of the regular files in that side's checkout, in the order of their names. */
GStrv inside_list_checkout(guint side);
