/* assembly.h - instructions as LLVM prints them, made fit for llvm-mca to read. */
#pragma once

#include "worker/explain/throughput/llvm.h"

/* Adds a line of a listing, which has no comment, so that each instruction is one line to us and
 * one instruction to llvm-mca. Returns whether that ended an instruction: a prefix does not. */
bool assembly_append(GString *assembly, const char *line);

/* The assembly for each piece of x86 machine code; NULL for one that cannot be disassembled. */
GPtrArray *assembly_of_codes(Llvm *llvm, const Target *target, const GPtrArray *codes,
                             GError **error);

/* Its instructions, without the lines that set instruments. */
GStrv assembly_instructions(const char *assembly);
