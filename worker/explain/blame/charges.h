/* charges.h - charge every instruction of both sides to a part of the patch, or to none.
 *
 * From the innermost call outwards, an instruction goes to the first of these that it meets:
 *
 *   1. a changed line;
 *   2. a line that uses a changed definition, which passes it on to that change;
 *   3. a function that holds either, whose other lines a change can make run more often.
 *
 * Changes that share a function, or that move or rename one, form a group. Only a group's sum is
 * exact: within it, the compiler moves instructions between lines as it likes.
 */
#pragma once

#include "worker/explain/blame/survey.h"

typedef struct {
    double instructions[2], cycles[2]; /* By side. */
    double in_callees; /* The part of the change in instructions that lies in other functions. */
} Cost;

typedef struct {
    Cost through_users;
    Cost around;              /* In its group's first change only: the cost by rule 3. */
    guint group;              /* The index of that first change. */
    const Function *function; /* In which its lines, or its users, cost most. */
    double most;
} Account;

typedef struct {
    const Changes *changes;
    Cost *lines;                     /* For each ChangedLine. */
    const Function **line_functions; /* Likewise. */
    Account *accounts;               /* For each Change. */
    Cost elsewhere;
} Charges;

/* Each side's instructions are multiplied by its scale. */
Charges *charges_new(const Changes *changes, GHashTable *functions, Survey *const surveys[2],
                     const double scales[2]);
void charges_free(Charges *charges);

double cost_heat(const Cost *cost); /* The instructions of the costlier side. */
double cost_change(const Cost *cost);
double cost_change_in_cycles(const Cost *cost);
void cost_add(Cost *sum, const Cost *more);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Charges, charges_free)
