/* log.h - the part of a failed command's output that a report shows. */
#pragma once

#include <stddef.h>

/* Its last lines, printable, after the first error if that stands above them. */
char *log_excerpt(const char *output, size_t length);
