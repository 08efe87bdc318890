/* protocol.h - what the server and its clients agree on. docs/api.md has the rest. */
#pragma once

#include "core/error.h"

#define API_PREFIX "/api/v1"

/* The HTTP status of each kind of error, and back. */
int status_of_error(ErrorKind kind);
ErrorKind error_of_status(int status);

/* Whether a revision in this state will change no more. */
bool state_is_final(const char *state);

/* In the progress of a job whose repository is out of reach, before the cause. */
#define AWAITS_RETRY "waiting to retry: "

/* That cause, or NULL for any other progress, or none. */
const char *progress_outage(const char *progress);

/* Of a result file. */
#define UPLOAD_MAX_SIZE ((size_t)32 << 20)
