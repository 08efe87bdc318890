#include "worker/explain/throughput/cpus.h"

#include "core/embed.h"
#include "worker/explain/throughput/dialect.h"

/* {"llvm": 19, "models": [[resource, …], …], "cpus": {"x86_64": {"znver4": 7, …}, …}} */
EMBED(cpu_tables, BUILD_FOLDER "/programs/cpu-tables.json");

#define COMMON_CPU "x86-64-v3"

static json_t *read_tables(void)
{
    return json_parse(cpu_tables, cpu_tables_end - cpu_tables, NULL);
}

static json_t *cpus_of(const json_t *tables, const char *triple)
{
    const Dialect *dialect = dialect_of_triple(triple);
    return dialect ? json_object_get(json_object_get(tables, "cpus"), dialect->name) : NULL;
}

bool cpus_has(const Target *target)
{
    g_autoptr(json_t) tables = read_tables();
    return json_object_get(cpus_of(tables, target->triple), target->cpu) != NULL;
}

const char *cpus_triple_of(const char *cpu)
{
    for (const Dialect *dialect = dialects; dialect->name; dialect++)
        if (cpus_has(&(Target){ dialect->name, cpu, NULL }))
            return dialect->name;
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
    return g_string_free(names, FALSE);
}

const char *cpus_host(const Llvm *llvm)
{
    bool is_known =
        !g_str_equal(llvm->host_cpu, "(unknown)") && !g_str_equal(llvm->host_cpu, "generic");
    return is_known ? llvm->host_cpu : COMMON_CPU;
}
