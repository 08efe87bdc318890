/* choice.h - which pieces of two files to compare, and which with which. */
#pragma once

#include "core/recipe/subject.h"
#include "worker/explain/throughput/pieces.h"

/* One of the two may be NULL. */
typedef struct {
    const Piece *base, *head;
} Couple;

/* Of Couple: those that the subject names; if it names none, the regions, or else all. */
GArray *choice_of(const Subject *subject, const GPtrArray *base, const GPtrArray *head);

/* Fails, listing what there is, unless the pieces have each name that the subject gives. `side`
 * names them in the message. */
bool choice_check(const Subject *subject, const GPtrArray *pieces, const char *side,
                  GError **error);

const Piece *couple_newest(Couple couple);

/* "same", "changed", "added", "removed", or "unknown" if a side could not be read. */
const char *couple_status(Couple couple);
