/* parts.h - the reports of a revision's parts, kept until the last has come. */
#pragma once

#include "server/store/queue.h"

#define KIND_PART "part"

void store_keep_part(Transaction *transaction, Job job, const json_t *report);

typedef struct {
    gint64 ended, all;
} PartCount;

PartCount store_count_parts(Transaction *transaction, gint64 revision_id);

/* Why one of them cannot start, or NULL. */
char *store_find_part_complaint(Transaction *transaction, gint64 revision_id);

/* {details, report} for each, in the order in which they were queued. They are then forgotten. */
json_t *store_take_parts(Transaction *transaction, gint64 revision_id);
