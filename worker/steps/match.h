/* match.h - one benchmark of tare.yml on both sides, from its first run to its rows. */
#pragma once

#include "worker/steps/series.h"

/* What has rows of its own: a whole command, a case of its harness, or a timer in its program. */
typedef struct {
    char *name;
    Difference instructions, wall_time; /* The time has no repeats if it was not taken. */
    bool is_coarse;                     /* Its harness prints too few digits to decide by. */
} Case;

typedef struct {
    const Job *job;
    const char *name;
    Trial base, head;
    Series base_counts, head_counts;

    GHashTable *opened; /* The files that either side opens, of those in which the builds differ. */
    bool does_other_work; /* What ran, or its data, differs in more than addresses. */
    char *incomparable;   /* Why the sides cannot be compared, or NULL. */

    GPtrArray *cases;
    Case *whole; /* The one that is the whole command; a harness has none. */
    Difference cpu_time, max_rss;
    bool needs_native_cpu; /* What the patch changes runs only on the real CPU, as when timed. */

    Difference estimated_cycles;
    double analysed; /* The share of the instructions that it rests on; 0 if there is none. */
} Match;

/* Adds the rows of a benchmark of that name, whichever sides have it, to the report. */
bool match_run(const Job *job, const char *name, GError **error);

bool match_has_failed(const Match *match);
bool match_reads_differences(const Match *match);
void match_set_incomparable(Match *match, const char *reason);

/* The least change that counts in this benchmark's rows for the metric, in percent. */
double match_floor(const Match *match, const char *metric);

/* Does the same for both sides: at once, if that can disturb neither, and else the base first. */
typedef bool (*SideWork)(void *side, GError **error);
bool match_on_both_sides(const Match *match, SideWork work, void *base, void *head, GError **error);

/* Runs both sides for a profile. If either fails, a note says so and both readings stay empty. */
bool match_observe(const Match *match, Counting counting, Reading *base, Reading *head,
                   GError **error);

/* Its steps, each in a file of its own. They return false only if the job cannot go on. */
bool count_match(Match *match, GError **error);
bool time_match(Match *match, GError **error);
bool explain_match(Match *match, GError **error);
bool events_match(Match *match, GError **error); /* It adds its own rows, after the others. */

/* Counts only the head, and gives each of its cases that status. */
bool count_head_alone(Match *match, Status status, GError **error);

/* blame.c: the cases that most need explaining, and the step that explains them. */
GPtrArray *match_moved_cases(const Match *match);
bool blame_match(Match *match, const GPtrArray *moved, GError **error);

/* rows.c */
void match_add_rows(const Match *match);
/* Not knowing is never "unchanged": fails the row if tare.yml lets the metric decide. */
void match_report_unmeasured(const Match *match, const char *metric);
void match_add_uncompared_row(const Match *match, Status status, const char *reason);

/* After the last benchmark: what the report says of the patch as a whole. */
void explain_job(const Job *job);
