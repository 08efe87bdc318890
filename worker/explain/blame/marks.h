/* marks.h - what one benchmark showed of each changed line, as a reader tells it to the worker. */
#pragma once

#include "worker/explain/blame/changes.h"

/* Of two benchmarks' marks for a line, the higher holds. */
typedef enum {
    MARK_NONE,
    MARK_UNBUILT, /* It is code, in a source file that is in no program that ran. */
    MARK_UNKNOWN, /* Its file is in one, but no code was seen that comes from it. */
    MARK_MISSED_PUNCTUATION,
    MARK_MISSED,
    MARK_EXECUTED,
} Mark;

/* {"reach": a digit for each changed line, "costs": [[a line's index, benchmark, cost], …]} */
json_t *marks_describe(const Changes *changes);
