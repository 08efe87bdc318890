/* labels.h - the words that a worker offers and a job asks for, such as `arm64` or `gcc-13`.
 *
 * A list of them is a JSON array, or NULL for none. Letter case does not tell them apart. The names
 * of benchmark groups go by the same rules.
 */
#pragma once

#include "core/json.h"

#define MAX_LABELS 32
#define LABEL_RULE "up to 64 letters, digits, '.', '_', '=' and '-'"

#define WORKER_NAME_RULE "up to 100 printable ASCII characters, without spaces"

bool label_is_valid(const char *label);
bool worker_name_is_valid(const char *name);

/* The error goes on from the list's name: "must be a list". */
bool labels_check(const json_t *labels, GError **error);

/* Reads lists with commas in them, such as those of a repeated option. `lists` may be NULL. */
json_t *labels_parse(const char *const *lists, const char *name, GError **error);

/* Those of both, in lower case, sorted and without repeats. */
json_t *labels_join(const json_t *one, const json_t *other);

bool labels_have(const json_t *labels, const char *label);
bool labels_include(const json_t *labels, const json_t *wanted);

/* "arm64, gcc-13". */
char *labels_print(const json_t *labels);
