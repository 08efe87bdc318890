/* cpus.h - the CPUs that LLVM models, and their resources, from tables made at build time. */
#pragma once

#include "worker/explain/throughput/llvm.h"

/* The CPU's units and groups, each {"name", "units", "mask", "members"}. NULL if the tables are of
 * another LLVM, or do not have this CPU. */
json_t *cpus_resources(const Llvm *llvm, const Target *target);

bool cpus_has(const Target *target);

/* The architecture that has a CPU of that name, or NULL. */
const char *cpus_triple_of(const char *cpu);

/* The names of the triple's CPUs that have a model, for a message. */
char *cpus_list_names(const char *triple);

/* This machine's CPU, or a common one if LLVM does not know it. */
const char *cpus_host(const Llvm *llvm);
