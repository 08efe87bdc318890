/* notebook.h - where a parser enters what it finds. It copies every string. */
#pragma once

#include "core/formats/formats.h"
#include "core/formats/words.h"
#include "core/metric.h"

/* In bytes. A name is kept once for each of its metrics, so this bounds what an input can cost. A
 * parser that copies a name often cuts it just past the limit. */
#define MAX_RESULT_NAME 4096
#define MAX_NAMES_MIB 64

typedef struct Notebook Notebook;

typedef struct {
    const char *benchmark, *metric;
    const char *unit;   /* NULL to tell it from the metric's name. */
    const char *better; /* "lower" or "higher"; NULL to tell it from the name too. */
    Number number;      /* An entry that is NaN or infinite is passed over. */
    double iterations;
} Entry;

Notebook *notebook_new(void);
void notebook_free(Notebook *notebook);

/* Enters one more sample. */
void notebook_add(Notebook *notebook, Entry entry);

/* Adds to the metric's only sample. */
void notebook_sum(Notebook *notebook, Entry entry);

bool notebook_is_empty(const Notebook *notebook);
bool notebook_has(const Notebook *notebook, const char *benchmark, const char *metric);

/* Names a case as failed, and voids that metric of it, or all of them if `metric` is NULL. */
void notebook_fail(Notebook *notebook, const char *benchmark, const char *metric);

/* Keeps different cases of one name apart: the first origin gets "name", the next "name #2". The
 * notebook owns the result. */
const char *notebook_name_apart(Notebook *notebook, const char *name, const char *origin);

/* Hands over all that is not void. Fails if a name was too long. The notebook can then only be
 * freed. */
Results *notebook_close(Notebook *notebook, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notebook, notebook_free)
