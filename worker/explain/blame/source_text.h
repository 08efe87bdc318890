/* source_text.h - the little that blame needs to know of source text, in C and its like.
 *
 * These are rules of thumb. They only choose between lines, and never change a number or a verdict.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Finds the next identifier from `*at` on, and moves past it. */
bool text_next_name(const char **at, GString *name);

bool text_has_name(const char *text, const char *name);

/* Appends the line's characters, but for its comments and spaces. */
void text_append_code(GString *code, const char *line);

/* The macro, constant or table whose definition line `index` is a part of, or NULL. */
char *text_defined_name(GStrv lines, guint index);

/* Calls `visit` for each #define. */
void text_visit_macros(GStrv lines, void (*visit)(const char *name, const char *body, void *data),
                       void *data);

bool path_is_header(const char *path);
bool path_is_compiled(const char *path);
bool path_is_prose(const char *path);
