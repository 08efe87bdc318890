/* llvm.h - the newest LLVM on this machine, whose tools run through a launcher. */
#pragma once

#include "worker/explain/throughput/shelf.h"
#include "worker/sandbox/launcher.h"

/* Names the llvm-mca to use instead of the newest. */
#define MCA_VARIABLE "TARE_LLVM_MCA"

typedef struct {
    const Launcher *launcher;
    Shelf *shelf;

    char *mca; /* Its path. The other tools are beside it. */
    char *version, *host_triple, *host_cpu;
    guint major;

    guint failures;
    GError *breakdown; /* Once a tool hangs or has failed too often, none is run again. */
} Llvm;

/* What code is analysed for. */
typedef struct {
    const char *triple, *cpu;
    const char *features; /* As in "+v,-c", or NULL. */
} Target;

/* Looks in `mounts`, which may be NULL, in PATH and where Debian puts it. Takes the shelf. */
Llvm *llvm_open(const Launcher *launcher, Shelf *shelf, GStrv mounts, GError **error);
void llvm_free(Llvm *llvm);

/* The worker finds it, and a reader uses it. */
json_t *llvm_describe(const Llvm *llvm);
Llvm *llvm_open_inside(const json_t *description, const Launcher *launcher);

/* Runs a tool, such as "llvm-mc", for a target, and returns what it printed. `input`,
 * if any, is its stdin. The error is ERROR_INVALID, with the tool's own words, if it refused. */
char *llvm_run(Llvm *llvm, const char *tool, const Target *target, const char *const *options,
               const char *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Llvm, llvm_free)
