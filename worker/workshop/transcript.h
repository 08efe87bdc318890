/* transcript.h - a job's log on its way to whoever watches.
 *
 * Commands only add to a buffer. A thread of its own sends whole lines a few times a second, so a
 * slow server holds up no build. Any thread may open a step.
 */
#pragma once

#include "worker/sandbox/sandbox.h"

typedef struct Transcript Transcript;

/* Gets printable lines. Once it has returned false, it gets no more. */
typedef bool TranscriptSender(void *data, const char *step, const char *lines);

/* `secrets` ends with NULL. They, and credentials in URLs, are sent as "***". */
Transcript *transcript_new(TranscriptSender *send, void *data, const char *const *secrets);

/* Sends what is left. Every tap must have ended. */
void transcript_free(Transcript *transcript);

/* A tap for one step, which passes on its first `limit` bytes as they come and the last few at its
 * end. */
Tap transcript_open(Transcript *transcript, const char *step, size_t limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)
