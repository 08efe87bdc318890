/* text.h - make other people's text safe to show. Each function returns a new string. */
#pragma once

#include <glib.h>

/* Valid UTF-8 with no escape sequences, and no control characters but tabs and line breaks. */
char *text_printable(const char *bytes);

/* The same, with spaces for tabs and line breaks. */
char *text_one_line(const char *bytes);

/* At most `limit` characters of valid UTF-8, the last being an ellipsis if any were cut. */
char *text_shorten(const char *text, size_t limit);

/* One line of at most `limit` characters; NULL for NULL. */
char *text_caption(const char *bytes, size_t limit);

/* Printable, and escaped for an element or an attribute. NULL gives an empty string. */
char *text_for_xml(const char *bytes);

/* With a space in whatever a CI system would take for a command in a job's output. */
char *text_for_ci(const char *text);

/* The same by escapes, so that a parser still reads what was written. */
char *text_json_for_ci(const char *json);
char *text_xml_for_ci(const char *xml);
