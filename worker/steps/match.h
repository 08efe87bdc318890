/* match.h - one benchmark of tare.yml on both sides, from its first run to its rows. */
#pragma once

#include "worker/steps/errands.h"
#include "worker/steps/series.h"

/* What has rows of its own: a whole command, a case of its harness, or a timer in its program. */
typedef struct {
    char *name;
    Difference instructions, wall_time; /* The time has no repeats if it was not taken. */
    bool is_coarse;                     /* Its harness prints too few digits to decide by. */
    bool ignores_clock;                 /* What its harness prints is no count. */
} Case;

/* A reader's answer, or why there is none. Both are NULL if it was not asked. */
typedef struct {
    json_t *answer;
    GError *problem;
} Finding;

typedef enum {
    FINDING_LIKENESS,
    FINDING_OVERVIEW,
    FINDING_LOOPS,
    FINDING_BLAME,
    FINDING_COUNT,
} FindingKind;

typedef struct {
    const Job *job;
    const char *name;
    Trial base, head;
    Series base_counts, head_counts;

    bool is_on_both;      /* Both sides have it, with one definition. */
    bool is_reused;       /* It looks at nothing that differs, so the head was not run. */
    size_t watched;       /* How many of the base's repeats its memo had seen. */
    Contrasts *contrasts; /* What the two set-ups made differently, or NULL. */
    GHashTable *opened;   /* The paths that either side looks at, of those in which they differ. */
    bool does_other_work; /* What ran, or its data, differs in more than addresses. */
    char *incomparable;   /* Why the sides cannot be compared, or NULL. */

    GPtrArray *cases;
    Case *whole; /* The one that is the whole command; a harness has none. */
    Difference cpu_time, max_rss;
    bool needs_native_cpu; /* What the patch changes runs only on the real CPU, as when timed. */

    char *problem; /* Why a run to explain it failed, or NULL. */
    Finding findings[FINDING_COUNT];
    Errand *explanation, *loops_errand; /* While they are under way. */
    bool has_loops_of_a_move;

    Difference estimated_cycles;
    double analysed; /* The share of the instructions that it rests on; 0 if there is none. */
} Match;

/* matches.c: adds the rows of the benchmarks of those names, whichever sides have them. */
bool matches_run(const Job *job, const GPtrArray *names, GError **error);

Match *match_new(const Job *job, const char *name);
void match_free(Match *match);

/* All up to its counts. It writes nothing in the report, so matches may do this at once. */
bool match_count(Match *match, GError **error);

/* Whether it goes on to be timed and explained. */
bool match_is_under_way(const Match *match);

/* Its rows, or its failure. */
bool match_report(Match *match, GError **error);

/* Adds to `opened` what its runs so far have looked at. */
void match_note_looks(Match *match);

bool match_has_failed(const Match *match);
bool match_reads_differences(const Match *match);
void match_set_incomparable(Match *match, const char *reason);

/* The least change that counts in this benchmark's rows for the metric, in percent. */
double match_floor(const Match *match, const char *metric);

/* Runs both sides for a profile. If either fails, `problem` says so and both readings stay empty.
 */
bool match_observe(Match *match, Counting counting, Reading *base, Reading *head, GError **error);

/* Its steps, each in a file of its own. They return false only if the job cannot go on. */
bool count_match(Match *match, GError **error);
bool time_is_wanted(const Match *match);
bool time_match(Match *match, GError **error);
bool explain_check_work(Match *match, GError **error); /* Sets `does_other_work`. */
bool explain_match(void *match, GError **error);       /* Its findings replace any earlier ones. */
bool explain_await(Match *match, GError **error);      /* For its errands. */
void explain_report(Match *match); /* Only this writes what was found in the report. */
bool events_match(Match *match, GError **error); /* It adds its own rows, after the others. */

/* The analysis of loops takes longest, so it starts as soon as a count seems to have moved. */
void explain_look_ahead(Match *match);
void finding_clear(Finding *finding);

/* Gives the head the counts of the base. */
bool count_as_the_base(Match *match, GError **error);

/* Counts only the head, and gives each of its cases that status. */
bool count_head_alone(Match *match, Status status, GError **error);

/* blame.c: the cases that most need explaining, and runs with call stacks to find their cause. */
GPtrArray *match_moved_cases(const Match *match);
bool match_has_moved_in_time(const Match *match); /* In a way that its count does not explain. */
bool blame_match(Match *match, GError **error);

/* rows.c. Why a time that moved would not decide, or NULL. */
const char *match_excuse_time(const Match *match);

/* Whether an excused slowdown still leaves the verdict in doubt. */
bool match_may_hide_work(const Match *match);
bool match_lets_decide(const Match *match, const char *metric);

void match_add_rows(const Match *match);
/* Not knowing is never "unchanged": fails the row if tare.yml lets the metric decide. */
void match_report_unknown(const Match *match, const char *metric, const char *reason);
void match_report_unmeasured(const Match *match, const char *metric); /* By this engine. */
void match_add_uncompared_row(const Match *match, Status status, const char *reason);

/* After the last benchmark: what the report says of the patch as a whole. */
void explain_job(const Job *job);
