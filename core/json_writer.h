/* json_writer.h - write JSON text directly, for replies with so many rows that building each as an
 * object would take most of the time. */
#pragma once

#include "core/json.h"

/* `text` is valid UTF-8, or NULL for null. */
void json_write_text(GString *out, const char *text);

/* As json_print writes it; null if it is not finite. */
void json_write_number(GString *out, double value);

/* The object's text, left open for one more member: `{"a":1,"NAME":`. */
GString *json_write_opening(const json_t *object, const char *name);
