/* logs.h - what a revision's builds and benchmarks printed, in chunks numbered from 1. */
#pragma once

#include "server/store/database.h"

/* Announced, with the revision's id, at each chunk and at its end. */
#define TOPIC_LOG "log %" G_GINT64_FORMAT

/* Does nothing if the log has a chunk of that name. False if the log is full. */
bool store_add_log_chunk(Transaction *transaction, gint64 revision_id, const char *name,
                         const char *step, const char *text);

/* Each is {number, step, text}. */
json_t *store_list_log_chunks(Transaction *transaction, gint64 revision_id, gint64 after,
                              gint64 limit);

typedef struct {
    bool has_ended, has_expired;
} LogState;

LogState store_read_log_state(Transaction *transaction, gint64 revision_id);
