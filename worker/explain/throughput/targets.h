/* targets.h - the triple and the CPUs that a subject's files are analysed for. */
#pragma once

#include "core/recipe/subject.h"
#include "worker/explain/throughput/specimen.h"

/* Of Target, one for each CPU; they borrow from the arguments. What the subject leaves out comes
 * from an object's header, from the CPU's name, or from this machine. Fails, listing the choices,
 * for a triple or a CPU that LLVM has no model of. */
GArray *targets_of(const Subject *subject, const Specimen *base, const Specimen *head,
                   GError **error);
