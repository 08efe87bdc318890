/* dossiers.h - what is known against each change, while suspects.c weighs them. */
#pragma once

#include "worker/explain/blame/suspects.h"

/* A part smaller than this share of its whole is taken for the compiler's or for luck's doing. */
#define SIGNIFICANT 0.05

typedef struct {
    Suspect suspect;
    Cost own;    /* Of its lines and its users. */
    double held; /* Its share of a group that is in doubt. */

    /* In a group's first change: the group's cost, and of its changes that went the same way, the
     * largest and the sum. */
    Cost group;
    double strongest, pull;
} Dossier;

/* dossiers.c */

/* One for each Change. */
Dossier *dossiers_open(const Charges *charges, const Move *move);

/* Shares each group's move among its changes. Returns that of the groups that are in doubt. */
double dossiers_share(const Charges *charges, Dossier *dossiers);

bool sets_flags(const ChangedLine *line);

/* motives.c */

/* Why a change may have caused a cost that lands far from it. The likeliest comes last. */
typedef enum {
    MOTIVE_NONE,
    MOTIVE_NEVER_RAN,
    MOTIVE_IS_OUTSIDE,  /* In no source of what ran: a build script, a generator or a test. */
    MOTIVE_HAS_NO_CODE, /* A struct's layout, say. */
    MOTIVE_IS_BESIDE_CODE,
    MOTIVE_RAN,
    MOTIVE_HOLDS_THE_MOVE,
    MOTIVE_IS_A_USED_CONSTANT,
    MOTIVE_WAS_READ,
    MOTIVE_MOVED_LIKEWISE,
    MOTIVE_SETS_FLAGS,
    MOTIVE_COUNT,
} Motive;

Motive motive_of(const Charges *charges, const Dossier *dossiers, guint index, double cost,
                 const Move *move);

/* Adds the cost to the share of the change with the strongest motive. */
void place_indirect_cost(const Charges *charges, Dossier *dossiers, double cost, const Move *move);
