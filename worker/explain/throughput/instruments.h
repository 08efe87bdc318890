/* instruments.h - the LMUL and SEW that each RISC-V instruction runs under.
 *
 * A vector instruction's cost depends on both, and its encoding holds neither. They come from the
 * last vsetvli of its function, or the last LLVM-MCA-RISCV-… comment. A comment within a region
 * holds to that region's end; any other holds until the next.
 */
#pragma once

#include "worker/explain/throughput/script.h"

typedef struct {
    const char *lmul, *sew; /* Such as "M2" and "E32", as constants; NULL if unknown. */
} Instruments;

/* One for each statement. Fails if a comment has a value that there is not. */
Instruments *instruments_of(const Script *script, const bool *starts_function, GError **error);

/* Adds the lines that take llvm-mca from the `current` instruments to an instruction's. */
void instruments_append(GString *assembly, Instruments *current, Instruments wanted);
