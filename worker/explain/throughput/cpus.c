#include "worker/explain/throughput/cpus.h"

#include "core/embed.h"

/* {"llvm": 19, "models": [[resource, …], …], "cpus": {"x86_64": {"znver4": 7, …}, …}} */
EMBED(cpu_tables, BUILD_FOLDER "/programs/cpu-tables.json");

#define COMMON_CPU "x86-64-v3"

static json_t *read_tables(void)
{
    return json_parse(cpu_tables, cpu_tables_end - cpu_tables, NULL);
}

/* The 32-bit and 64-bit forms of an architecture are one target to LLVM. */
static json_t *cpus_of(const json_t *tables, const char *triple)
{
    static const char *const families[][2] = {
        { "x86_64*", "x86_64" },   { "amd64*", "x86_64" },  { "i?86*", "x86_64" },
        { "aarch64*", "aarch64" }, { "arm64*", "aarch64" }, { "riscv*", "riscv64" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_pattern_match_simple(families[i][0], triple))
            return json_object_get(json_object_get(tables, "cpus"), families[i][1]);
    return NULL;
}

json_t *cpus_resources(const Llvm *llvm, const Target *target)
{
    g_autoptr(json_t) tables = read_tables();
    const json_t *model = json_object_get(cpus_of(tables, target->triple), target->cpu);

    if (!model || json_get_integer(tables, "llvm") != llvm->major)
        return NULL;
    return json_incref(
        json_array_get(json_object_get(tables, "models"), json_integer_value(model)));
}

char *cpus_list_names(const char *triple)
{
    g_autoptr(json_t) tables = read_tables();
    GString *names = g_string_new(NULL);

    const char *name;
    json_t *model;
    json_object_foreach(cpus_of(tables, triple), name, model)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    return g_string_free(names, names->len == 0);
}

const char *cpus_host(const Llvm *llvm)
{
    bool is_known =
        !g_str_equal(llvm->host_cpu, "(unknown)") && !g_str_equal(llvm->host_cpu, "generic");
    return is_known ? llvm->host_cpu : COMMON_CPU;
}
