/* operands.h - the registers that an instruction reads and writes, as far as its text tells.
 *
 * It knows the common instructions, and neither flags nor memory. That is enough to name a chain,
 * and no figure rests on it.
 */
#pragma once

#include "worker/explain/throughput/dialect.h"

#define MAX_REGISTERS 8

/* A register and its parts are one quark. Each list ends at the first 0. */
typedef struct {
    GQuark reads[MAX_REGISTERS + 1], writes[MAX_REGISTERS + 1];
} Operands;

Operands operands_of(const Dialect *dialect, const char *instruction);
