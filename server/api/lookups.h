/* lookups.h - find the commit, branch or series that a request's parameters name. */
#pragma once

#include "server/http/request.h"
#include "server/store/commits.h"
#include "server/store/series.h"

#define fail_parameter(error, ...) (g_set_error(error, HTTP_ERROR, 400, __VA_ARGS__), false)

/* In lower case. `digits` may be NULL, which is refused; `name` is for the message. */
char *lookup_read_hash(const char *digits, const char *name, GError **error);
bool lookup_commit(const Request *request, const char *digits, const char *name, Commit *commit,
                   GError **error);

/* By `branch`. A project with no history yet has 0 for its default branch. */
bool lookup_branch(const Request *request, gint64 *id, GError **error);

/* By `benchmark` and `metric`, which may be left out if the choice is plain. */
const SeriesInfo *lookup_series(const Request *request, Catalog *catalog, GError **error);

/* A parameter that is true or false. If it is absent, `value` stays. */
bool lookup_flag(const Request *request, const char *name, bool *value, GError **error);

/* A revision's base, and its head. Either may be empty. */
void lookup_sides(const Request *request, const json_t *revision, Commit *base, Commit *head);

/* Takes over the text, which is JSON. */
Reply *reply_written(GString *text);
