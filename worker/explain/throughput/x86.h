/* x86.h - machine code that ran, without what depends on where it was put. */
#pragma once

#include "worker/explain/steps.h"

typedef enum {
    ROLE_WORK,
    ROLE_PADDING,  /* A nop or a landing pad: it costs next to nothing, whatever llvm-mca says. */
    ROLE_REPEATED, /* A string instruction with a repeat prefix: its cost depends on its data. */
    ROLE_UNKNOWN,
} Role;

Role x86_role(const Step *step);

/* Through a table or a register; not through a fixed slot, as a call to a library is. */
bool x86_is_computed_jump(const Step *step);

/* The steps as code for mca_analyse, with every address zero. */
char *x86_code(const Binary *binary, const GArray *steps);

/* Equal for steps that differ only in addresses, offsets and the choice of registers, which
 * cost llvm-mca the same. They can change a real time, so the hashes of ../shape.h keep them. */
char *x86_shape(const Binary *binary, const GArray *steps);

/* From 0 to 1: how many of their operations two lists of steps share, in whatever order. */
double x86_likeness(const GArray *left, const GArray *right);

/* Equal for functions whose whole code, run or not, has one shape. NULL without a symbol. */
char *x86_fingerprint(const Routine *routine);
