/* strings.h - the few things that GLib 2.74 lacks for keeping and ordering strings. */
#pragma once

#include <glib.h>

/* For a pattern over any bytes. With G_REGEX_RAW alone, the second byte of "Å" ends a line. */
#define REGEX_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF)

/* Takes over `text`, which may be NULL. What these two return lasts as long as the chunk. */
const char *strings_keep(GStringChunk *chunk, char *text);
const char *strings_format(GStringChunk *chunk, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Frees what `place` holds, and takes over `text`. */
void string_replace(char **place, char *text);

/* What follows the prefix, or all of the text if it starts otherwise. */
const char *string_without_prefix(const char *text, const char *prefix);

/* For qsort on an array of strings. */
int strings_compare(const void *left, const void *right);

/* Of the UTF-8 byte-order mark that the text starts with; 0 without one. */
size_t byte_order_mark_length(const char *text, size_t size);
