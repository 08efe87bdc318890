/* decode.h - one instruction of a binary, through Zydis. */
#pragma once

#include "worker/explain/binary.h"

#include <Zydis/Zydis.h>

typedef struct {
    const guint8 *bytes;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

/* Whether there is a binary, and it holds x86-64 code. */
bool decode_can_read(const Binary *binary);

bool decode_at(const Binary *binary, guint64 address, Decoded *decoded);
