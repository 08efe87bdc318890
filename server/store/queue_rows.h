/* queue_rows.h - what the files that keep the table of jobs share. */
#pragma once

#include "server/store/query.h"
#include "server/store/queue.h"

#define JOB_COLUMNS \
    "jobs.id, jobs.state, jobs.kind, jobs.project_id, jobs.revision_id, jobs.outage_since"

#define NO_WORKER "no worker is connected; start one with 'tare worker'"

Job job_of_row(const json_t *row);
Job job_fetch(Transaction *transaction, Query query);

/* Tells the job's kind what the job is doing. `state` is queued or running. */
/* Of a queued job: what it lacks, or NULL if it only waits for its turn. */
void job_show_wait(Transaction *transaction, Job job, const char *complaint);
void job_show(Transaction *transaction, Job job, const char *state, const char *progress);

/* A worker's offer is LIKE a job's pattern if it has all the job's labels. */
char *labels_as_offer(const json_t *labels);
char *labels_as_pattern(const json_t *labels);
#define LIKE_PATTERN " LIKE jobs.label_pattern ESCAPE '!'"
