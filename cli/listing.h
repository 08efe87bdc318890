/* listing.h - print a list of the API's objects, as a table or as JSON. */
#pragma once

#include "core/json.h"

/* Reads --format, which may be NULL. */
bool listing_format(const char *name, bool *is_json, GError **error);

#define COLUMNS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A table has a column for each of `members`, which ends with NULL. */
void listing_print(const json_t *rows, const char *const *members, bool is_json);
