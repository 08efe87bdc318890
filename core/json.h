/* json.h - Jansson, with the settings that every reader and writer here wants. */
#pragma once

#include "core/error.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Skips a BOM and refuses repeated keys. The error is ERROR_INVALID, with line and column. */
json_t *json_parse(const char *text, size_t length, GError **error);
json_t *json_parse_bytes(GBytes *text, GError **error);

/* Free the text with g_free. */
char *json_print(const json_t *value);
char *json_print_indented(const json_t *value);

/* A string from any bytes, with U+FFFD for those that are not UTF-8; null for NULL. */
json_t *json_text(const char *bytes);

/* An integer if it is whole, since 1204311.0 would not read as a count; null if it is not finite.
 */
json_t *json_amount(double value);

/* A member's value, borrowed; NULL, 0 or false if it is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key);
json_int_t json_get_integer(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_flag(const json_t *object, const char *key);

/* Takes over `text`. */
void json_set_text(json_t *object, const char *key, char *text);

/* The member, borrowed. If it is absent, `make` makes it: json_object or json_array. */
json_t *json_open_member(json_t *object, const char *key, json_t *(*make)(void));

/* `texts` may be NULL for none. */
json_t *json_list_of(char *const *texts);

bool json_list_has(const json_t *list, const char *text);

/* The sort is stable. `compare` gets two items, and `data`. */
typedef int JsonOrder(const json_t *a, const json_t *b, void *data);
void json_list_sort(json_t *list, JsonOrder *compare, void *data);
