/* results.h - take in results: each that a worker measured (see worker/weigh.h), and uploads.
 *
 * Measured results are kept by tree, so a commit has those of any revision that gave the same tree.
 * Imported ones are kept by commit, in environments of their own.
 */
#pragma once

#include "core/formats/formats.h"
#include "server/store/commits.h"
#include "server/store/snapshots.h"

/* Replaces the result with the same key, unless only that one is reusable. */
void store_keep_result(Transaction *transaction, gint64 project_id, const json_t *result);

/* Marks the report's failed benchmarks beside each tree's results, until one has a result. Else a
 * group that failed would look like one that nobody asked for. */
void store_keep_failures(Transaction *transaction, gint64 project_id, const json_t *report);

/* The JSON text of a reusable result, or NULL. */
GBytes *store_find_result(Transaction *transaction, gint64 project_id, const char *key);

typedef struct {
    gint64 project_id, commit_id;
    gint64 base_id; /* As a Snapshot's. */
    const char *environment;
} Destination;

/* Unless it `replaces` them, its samples join those that are there. */
void store_keep_upload(Transaction *transaction, Destination destination, const Results *results,
                       bool replaces);
