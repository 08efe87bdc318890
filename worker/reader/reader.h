/* reader.h - have what came out of a sandbox read by a process that can do nothing else.
 *
 * A reader is this program started anew, so it holds none of the worker's memory or variables. It
 * can open nothing: for each file it calls on the worker, which hands over only what the sandbox
 * showed. It answers one question, from worker/answers, and ends. The answer is untrusted too.
 */
#pragma once

#include "core/json.h"
#include "worker/sandbox/sandbox.h"

/* The first argument of this program when it is a reader. */
#define READER_ARGUMENT "--as-reader"

#define MAX_PAPERS 3

typedef struct {
    const char *name;
    json_t *facts;              /* reader_ask takes them. */
    GBytes *papers[MAX_PAPERS]; /* What there is to read, besides files. */

    /* Whose files it may open. In one that is started, it may also run commands. */
    const Session *sides[2];

    /* Replies to the calls that only this question makes. May be NULL. */
    json_t *(*serve)(void *data, const json_t *call);
    void *data;

    const Limits *limits;        /* NULL for the defaults. */
    const atomic_bool *canceled; /* May be NULL. */
} Question;

/* Any thread may ask. The error is ERROR_INVALID, in the reader's own words, if it refused what it
 * read; else a phrase such as "the reader was killed by SIGSEGV". */
json_t *reader_ask(const Question *question, GError **error);

/* As json_unpack, and an answer of another shape is an error. So is NULL, which has set one. */
bool reader_unpack(json_t *answer, GError **error, const char *format, ...);
