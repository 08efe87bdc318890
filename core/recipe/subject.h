/* subject.h - an item of tare.yml's `throughput`: code in a file, and the CPUs to analyse it for.
 */
#pragma once

#include "core/yaml.h"

#define MAX_SUBJECT_CPUS 16

typedef struct {
    char *file;   /* Relative to the checkout. NULL for `tare mca`, whose sides have a name each. */
    char *triple; /* NULL: the file's own, its CPUs', or this machine's. */
    char *features;                        /* As in "+v,-c", or NULL. */
    GPtrArray *cpus, *functions, *regions; /* Of names. Any may be empty. */
} Subject;

Subject *subject_new(void);
void subject_free(void *subject);

/* Whether it can be a triple, a CPU or a list of features, and nothing else to a tool. */
bool subject_is_word(const char *text);

/* A YamlReader into a GPtrArray pointer. */
bool subjects_read(Yaml list, void *into, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)
