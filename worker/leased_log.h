/* leased_log.h - stream a leased job's log to its server. */
#pragma once

#include "worker/lease.h"
#include "worker/workshop/transcript.h"

typedef struct {
    Transcript *transcript;
    Api *api;
    const char *lease_path;
} LeasedLog;

LeasedLog *leased_log_start(const Lease *lease);

/* Sends what is left. Do it before the outcome, which ends the log for its readers. */
void leased_log_end(LeasedLog *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LeasedLog, leased_log_end)
