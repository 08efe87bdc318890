/* twins.h - which loop of the head is which loop of the base.
 *
 * Addresses say nothing and names little: a loop may have moved, or its function been renamed or
 * inlined. So loops are paired by their code, their source and how often they ran.
 */
#pragma once

#include "worker/explain/lines.h"
#include "worker/explain/side_name.h"
#include "worker/explain/throughput/paths.h"

typedef struct {
    Path *path;
    char *function, *shape;
    double share; /* Of its side's instructions, or of its cycles if that is more. */
} Loop;

/* One of the two may be NULL. */
typedef struct {
    const Loop *loops[SIDES];
} Twins;

/* The head's, if it has one. */
const Loop *twins_newest(Twins twins);

typedef struct {
    GPtrArray *loops[SIDES]; /* The heaviest first. */
    GArray *twins;           /* Each loop is in one. */
    GHashTable *lines;       /* From Binary to Lines, opened as they are needed. */
} Pairing;

/* `cycles` holds each side's estimate. */
Pairing pairing_of(const Paths paths[SIDES], const double cycles[SIDES]);
void pairing_clear(Pairing *pairing);

Place pairing_place(const Pairing *pairing, const Loop *loop, guint64 address);

/* Where the loop is in the source: at its condition, or at the start of a dispatched case. */
Place pairing_place_of_loop(const Pairing *pairing, const Loop *loop);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)
