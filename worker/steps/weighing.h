/* weighing.h - what is to be weighed, and for whom. */
#pragma once

#include "core/json.h"
#include "worker/source/source.h"
#include "worker/workshop/transcript.h"
#include "worker/workshop/workshop.h"

/* Whoever asked for the report. Its functions are called from any thread, one at a time.
 *
 * A result is the samples of one benchmark on one tree in one environment:
 *
 *     {"key": "<64 hexadecimal digits>", "tree": "…", "environment": "…", "benchmark": "parse",
 *      "reusable": true, "samples": {"instructions": [1204311, 1204311, 1204317]},
 *      "cases": {"parse/lex": {"instructions": [310022, 310022, 310022]}}}
 *
 * The key covers tree, build recipe, benchmark definition and environment. A result is not reusable
 * if it was built on a cache layer that another untrusted tree wrote. A later result with the same
 * key replaces the earlier one, unless only the earlier one is reusable.
 */
typedef struct {
    /* This project's reusable result with that key, or NULL. */
    json_t *(*find_result)(void *data, const char *key);
    void (*keep_result)(void *data, json_t *result);
    /* One short line for the person who waits, such as "building the head". */
    void (*progress)(void *data, const char *step);
    void *data;
} Client;

typedef struct {
    const char *project; /* Any text that tells it from others: projects share no cache. */
    const char *review;  /* Names the cache layer that the head writes. NULL: a new one. */
    Source *source;
    const Sides *sides;
    const char *project_recipe;   /* The tare.yml for when neither side has one, or NULL. */
    const json_t *part;           /* From parts_plan: what to measure. */
    bool is_approved;             /* An untrusted tree's fetch step may run. */
    bool fresh;                   /* Reuse no result, build or compiler cache. */
    bool is_one_sided;            /* Both sides are one commit, which is only counted. */
    const char *only_environment; /* For that: in any other, nothing is done. May be NULL. */
    const atomic_bool *canceled;
    Client client;
    Transcript *transcript; /* For the output of builds and benchmarks. May be NULL. */
} Weighing;
