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

bool text_differs_only_in_digits(const char *one, const char *other);

/* The line without its comments and spaces. `is_in_comment` carries over from line to line. */
char *text_code_of(const char *path, const char *line, bool *is_in_comment);

/* The macro, constant or table whose definition line `index` is a part of, or NULL. */
char *text_defined_name(GStrv lines, guint index);

/* Whether the line of a build file passes a compiler or a linker an option that shapes its code. */
bool text_sets_flags(const char *path, const char *line);

/* Calls `visit` for each #define. */
void text_visit_macros(GStrv lines, void (*visit)(const char *name, const char *body, void *data),
                       void *data);

bool path_is_header(const char *path);
bool path_is_compiled(const char *path);
bool path_is_c_like(const char *path); /* Either of those. */
bool path_has_long_comments(const char *path);
bool path_is_prose(const char *path);
