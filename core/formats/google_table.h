/* google_table.h - the table that Google Benchmark prints by default.
 *
 *     Benchmark           Time             CPU   Iterations
 *     BM_Lex/64        57.9 ns         57.8 ns     12036914 bytes_per_second=1.03G/s
 *
 * Counters are left out: the table does not say whether their k is 1,000 or 1,024.
 */
#pragma once

#include "core/json.h"

/* Appends rows like those of the JSON. Times stay strings, which keeps their digits. */
bool google_table_read(const char *text, json_t *rows, GError **error);
