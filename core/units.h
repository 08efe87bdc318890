/* units.h - numbers as people read them. Each function returns a new string.
 *
 * web/src/ui/format.ts must write the same digits; tests/system/test_numbers.py holds it to that.
 */
#pragma once

#include "core/json.h"

/* "1,204,311" for a count, "12.4 ms" for "ns", "3.20 MiB" for "bytes". */
char *units_format(double value, const char *unit);

/* The same, with its sign. */
char *units_format_change(double change, const char *unit);

/* "+3.95%"; a change too small for two decimals keeps its sign, and none at all is "0%". */
char *units_format_percent(double percent);

/* "0.2%". */
char *units_format_threshold(double percent);

/* Of an object with `before`, `after` and `percent`: the last, or from zero the change itself. */
char *units_format_move(const json_t *move, const char *unit);
