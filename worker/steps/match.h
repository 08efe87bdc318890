/* match.h - one benchmark that both sides define alike, from its first run to its rows. */
#pragma once

#include "worker/steps/series.h"

typedef struct {
    const Job *job;
    const char *name;
    Trial base, head;
    Series base_counts, head_counts;

    GHashTable *opened; /* The files that either side opens, of those in which the builds differ. */
    bool does_other_work; /* What ran, or its data, differs in more than addresses. */
    Difference instructions, wall_time, cpu_time, max_rss;
} Match;

/* Adds the rows of a benchmark of that name, whichever sides have it, to the report. */
bool match_run(const Job *job, const char *name, GError **error);

bool match_has_failed(const Match *match);
bool match_reads_differences(const Match *match);

/* The least change that counts in this benchmark's row for the metric, in percent. */
double match_floor(const Match *match, const char *metric);

/* Its steps, each in a file of its own. They return false only if the job cannot go on. */
bool count_match(Match *match, GError **error);
bool time_match(Match *match, GError **error);
bool explain_match(Match *match, GError **error);

/* After the last benchmark: what the report says of the patch as a whole. */
void explain_job(const Job *job);
