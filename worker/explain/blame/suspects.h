/* suspects.h - from the charges to the changes that caused a row's move, each with its share. */
#pragma once

#include "worker/explain/blame/charges.h"

typedef struct {
    const Change *change;
    const ChangedLine *line; /* The one to point at; NULL in a binary file. */
    const Function *function;
    double instructions; /* Its share of the move. */
    double indirect;     /* The part of that which no chain of calls ties to it. */
    double rank;         /* The higher, the likelier the cause. */
    bool is_guess;       /* Other changes could as well have caused the indirect part. */
} Suspect;

typedef struct {
    double change;      /* Of the row, in instructions. */
    int time_change;    /* 1 or -1 if it is the time that needs explaining, else 0. */
    GHashTable *opened; /* The changed files that the benchmark read, by their paths inside. */
    bool reads_nothing_built; /* Those are all files of the patch, so its other files are innocent.
                               */
} Move;

bool reads_only_changed_files(const Changes *changes, GHashTable *opened);

/* Of Suspect, the likeliest first. Their shares leave out only what is too small to place. */
GArray *suspects_find(const Charges *charges, const Move *move);
