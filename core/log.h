/* log.h - a command's output, made fit to show. */
#pragma once

#include <stddef.h>

char *log_printable(const char *output, size_t length);

/* For a failed command: its last lines, printable, after the first error if that stands above them.
 */
char *log_excerpt(const char *output, size_t length);
