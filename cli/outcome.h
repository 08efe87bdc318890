/* outcome.h - wait for a server's revision, and tell how it ended. */
#pragma once

#include "cli/cli.h"
#include "worker/client/api.h"

/* Fails unless the reply is a revision: a script must not take another kind of server's 200 for
 * one. */
json_t *outcome_call(Api *api, const Call *call, GError **error);

/* The project's newest revision of that review. */
json_t *outcome_find_latest(Api *api, const char *project, const char *review, GError **error);

/* Shows each step, and returns the revision as it ended. With `takes_twin`, one that gives way to
 * another of the very same commit and base, as when a job is run twice, returns that other. */
json_t *outcome_await(Api *api, json_t *revision, bool takes_twin, GError **error);

/* Prints the report, writes it to the CI's summary and, as JUnit XML, to `junit` unless that is
 * NULL. Returns the status of its verdict. Having no report is an error. */
ExitStatus outcome_tell(Api *api, const json_t *revision, ReportFormat format, const char *junit,
                        GError **error);

/* "/revisions/ID" and the rest. */
char *revision_path(const json_t *revision, const char *rest);

/* A Markdown link to the revision's page. */
char *revision_link(const Api *api, const json_t *revision);

/* Without this, the CI system would show nothing, or the last run's file. `revision` may be NULL,
 * and `api` with it. */
void outcome_tell_failure(const Api *api, const json_t *revision, const char *junit,
                          const GError *cause);
