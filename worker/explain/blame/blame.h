/* blame.h - name the lines of the patch that moved a row.
 * docs/reference/internals.md describes the method. */
#pragma once

#include "worker/explain/blame/suspects.h"

typedef struct {
    const char *benchmark;
    const Execution *executions[2];
    double scales[2]; /* From an execution's instructions to the row's. */
    Move move;
} Accused;

/* Adds entries to the report's "blame" whose deltas add up to the row's change. */
void blame_row(json_t *report, Changes *changes, const Accused *row);

/* Only marks which changed lines ran, for a benchmark that needs no blame. */
void blame_note_reach(Changes *changes, const Execution *head);
