#include "worker/explain/throughput/targets.h"

#include "worker/explain/throughput/cpus.h"
#include "worker/explain/throughput/mca.h"

#define TRIPLES "x86_64, aarch64, riscv64 or riscv32"

static const char *choose_triple(const Subject *subject, const Specimen *base, const Specimen *head)
{
    const char *choices[] = {
        subject->triple,
        specimen_triple(head),
        specimen_triple(base),
        subject->cpus->len > 0 ? cpus_triple_of(subject->cpus->pdata[0]) : NULL,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] && *choices[i])
            return choices[i];
    return head->llvm->host_triple;
}

static bool check_header(const Specimen *specimen, const char *triple, GError **error)
{
    const char *own = specimen_triple(specimen);
    if (own && !*own)
        return fail(error, ERROR_INVALID, "%s holds no code for " TRIPLES, specimen->side);
    return !own || dialect_of_triple(own) == dialect_of_triple(triple) ||
           fail(error, ERROR_INVALID, "%s holds code for %s, not for %s", specimen->side, own,
                triple);
}

/* The llvm-mca in use may be newer than our tables, so it has the last word. */
static bool check_target(Llvm *llvm, const Target *target, GError **error)
{
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    g_ptr_array_add(codes, "nop\n");
    g_autoptr(json_t) analyses = mca_analyse(llvm, target, DEPTH_BOUND, codes);

    const char *problem = json_get_text(json_array_get(analyses, 0), "problem");
    if (!problem)
        return true;
    if (llvm->breakdown)
        return fail(error, error_kind(llvm->breakdown), "%s", problem);

    const char *own = cpus_triple_of(target->cpu);
    if (cpus_has(target))
        return fail(error, ERROR_INVALID, "%s cannot be modelled: %s", target->cpu, problem);
    if (own)
        return fail(error, ERROR_INVALID, "%s is a CPU for %s, not for %s", target->cpu, own,
                    target->triple);

    g_autofree char *names = cpus_list_names(target->triple);
    return fail(error, ERROR_INVALID, "unknown CPU '%s'; for %s, llvm-mca has models of %s",
                target->cpu, target->triple, names);
}

GArray *targets_of(const Subject *subject, const Specimen *base, const Specimen *head,
                   GError **error)
{
    Llvm *llvm = head->llvm;
    const char *triple = choose_triple(subject, base, head);
    if (!dialect_of_triple(triple))
        return fail_null(error, ERROR_INVALID, "unknown triple '%s'; it must start with " TRIPLES,
                         triple);
    if (!check_header(base, triple, error) || !check_header(head, triple, error))
        return NULL;

    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    for (guint i = 0; i < MAX(subject->cpus->len, 1); i++) {
        const char *cpu = subject->cpus->len > 0 ? subject->cpus->pdata[i] : "native";
        bool is_native = g_str_equal(cpu, "native");

        if (is_native && dialect_of_triple(triple) != dialect_of_triple(llvm->host_triple)) {
            g_autofree char *names = cpus_list_names(triple);
            return fail_null(error, ERROR_INVALID, "%s is not this machine's, so name a CPU: %s",
                             triple, names);
        }

        Target target = { triple, is_native ? cpus_host(llvm) : cpu, subject->features };
        if (!check_target(llvm, &target, error))
            return NULL;
        g_array_append_val(targets, target);
    }
    return g_steal_pointer(&targets);
}
