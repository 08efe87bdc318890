/* answers.h - all that a reader can be asked. Nothing here runs in the worker.
 *
 * A question about profiles has the base's as paper 0, the head's as paper 1 and the packed diff as
 * paper 2. Its facts name the "engine". If they do not say "has_base", the head's serves for both.
 */
#pragma once

#include "worker/explain/blame/changes.h"
#include "worker/explain/execution.h"
#include "worker/reader/inside.h"

/* For reader_main. */
extern const Answerer answerers[];

/* output.c: what a run printed or wrote. */
json_t *answer_cases(json_t *facts, GError **error);
json_t *answer_timers(json_t *facts, GError **error);
json_t *answer_callgrind(json_t *facts, GError **error);

/* profiles.c */
json_t *answer_files(json_t *facts, GError **error);
json_t *answer_stand_in(json_t *facts, GError **error);
json_t *answer_tally(json_t *facts, GError **error);
json_t *answer_likeness(json_t *facts, GError **error);
json_t *answer_overview(json_t *facts, GError **error);

/* blame.c and throughput.c: these give lists of a report. */
json_t *answer_blame(json_t *facts, GError **error);
json_t *answer_loops(json_t *facts, GError **error);
json_t *answer_study(json_t *facts, GError **error);

/* A reader ends after one answer, so these are never freed. */
bool read_executions(const json_t *facts, const Execution *executions[2], GError **error);
Changes *read_changes(void);
