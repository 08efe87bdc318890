/* study.h - throughput analysis of two files that need not run here, for CPUs that may not be here.
 */
#pragma once

#include "core/recipe/subject.h"
#include "worker/explain/throughput/specimen.h"

typedef struct {
    const Subject *subject;
    Specimen *base, *head; /* Not yet opened. */
    double floor;          /* For the rows, in percent. */

    /* Both sides must have the file and all that the subject names. Otherwise the first that is
     * lacking is a note, since a patch may well add or remove it. */
    bool is_strict;
} Study;

/* Adds an advisory row and an entry of "loops" for each piece on each CPU. */
bool study_report(json_t *report, const Study *study, GError **error);
