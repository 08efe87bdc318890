/* throttle.h - limits on how often a caller may ask. docs/reference/limits.md states them.
 *
 * Each allowance belongs to one address, or to one token at one address, so nobody can use up
 * another's. Any thread may call these.
 */
#pragma once

#include "server/http/request.h"

/* Free it with g_free. */
Throttle *throttle_new(int rate);

/* Requests a second for an address without a token. 0 lifts every limit here. */
void throttle_set_rate(Throttle *throttle, int rate);

/* Counts the request, once its token is known. Counting it again does nothing. */
bool throttle_admit(Request *request, GError **error);

/* Turns the refusal of a wrong secret into a 429, if its sender has tried too many. */
void throttle_note_refusal(Request *request, GError **refusal);

/* Sets a 429, whose reply has that Retry-After. */
void throttle_refuse(Request *request, int seconds, const char *cause, GError **error);
