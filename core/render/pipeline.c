/* pipeline.c - one loop in full: its instructions, and the CPU's resources that they use. */
#include "core/render/sections.h"

#include <string.h>

#define MAX_INSTRUCTIONS 40
#define MAX_RESOURCES 64

static const char *const sides[] = { "base", "head" };

static const char *mark(const json_t *instruction, const char *key)
{
    return json_get_flag(instruction, key) ? "*" : "";
}

static void add_instruction(Page *page, Table *table, const json_t *instruction)
{
    const char *cells[] = {
        json_get_flag(instruction, "critical") ? "→" : "",
        json_get_text(instruction, "text"),
        page_format(page, "%.0f", json_get_number(instruction, "uops")),
        page_format(page, "%.0f", json_get_number(instruction, "latency")),
        page_format(page, "%.2f", json_get_number(instruction, "reciprocal_throughput")),
        mark(instruction, "may_load"),
        mark(instruction, "may_store"),
        mark(instruction, "side_effects"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        table_add(page, table, cells[i], TONE_NONE);
}

static void render_instructions(Page *page, const char *name, const json_t *side)
{
    static const Column columns[] = {
        { "", COLUMN_TEXT },
        { "instruction", COLUMN_CODE },
        { "µops", COLUMN_NUMBER },
        { "latency", COLUMN_NUMBER },
        { "1/throughput", COLUMN_NUMBER },
        { "may load", COLUMN_TEXT },
        { "may store", COLUMN_TEXT },
        { "side effects", COLUMN_TEXT },
    };

    const json_t *instructions = json_object_get(side, "instructions");
    size_t shown = MIN(json_array_size(instructions), MAX_INSTRUCTIONS);
    size_t length = json_get_integer(side, "length");
    if (!instructions)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < shown; i++)
        add_instruction(page, &table, json_array_get(instructions, i));

    page_paragraph(page, "On the %s, %s.", name,
                   page_plain(page, json_get_text(side, "bottleneck")));
    page_table(page, &table);
    if (length > shown)
        page_paragraph(page, "And %s.", page_count(page, length - shown, "more instruction"));
}

void render_pipeline(Page *page, const json_t *loop)
{
    page_start_section(page, "A loop's instructions", true);
    page_paragraph(page, "%s on %s; an arrow marks what sets the pace.",
                   page_code(page, loop_name(page, loop)),
                   page_plain(page, json_get_text(loop, "cpu")));
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        render_instructions(page, sides[i], json_object_get(loop, sides[i]));
    page_end_section(page);
}

/* A resource with several units has them as "Name.0", "Name.1". */
static double pressure_on(const json_t *side, const char *resource)
{
    double sum = 0;
    const char *unit;
    json_t *cycles;
    json_object_foreach(json_object_get(side, "pressure"), unit, cycles)
        if (g_str_has_prefix(unit, resource) && strchr(".", unit[strlen(resource)]))
            sum += json_number_value(cycles);
    return sum;
}

static double pressure_with_members(const json_t *side, const json_t *resource)
{
    const char *name = json_get_text(resource, "name");
    double sum = name ? pressure_on(side, name) : 0;

    size_t index;
    json_t *member;
    json_array_foreach(json_object_get(resource, "members"), index, member)
        sum += json_is_string(member) ? pressure_on(side, json_string_value(member)) : 0;
    return sum;
}

/* A benchmark's report is long enough without the idle ones. */
static void add_resource(Page *page, Table *table, const json_t *loop, const json_t *resource)
{
    double cycles[] = { pressure_with_members(json_object_get(loop, "base"), resource),
                        pressure_with_members(json_object_get(loop, "head"), resource) };
    if (cycles[0] + cycles[1] == 0 && loop_has_run(loop))
        return;

    size_t members = json_array_size(json_object_get(resource, "members"));
    const char *units = page_count(page, json_get_integer(resource, "units"), "unit");

    table_add(page, table, json_get_text(resource, "name"), TONE_NONE);
    table_add(page, table, members ? page_format(page, "group of %s", units) : units, TONE_NONE);
    table_add(page, table, json_get_text(resource, "mask"), TONE_NONE);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        table_add(page, table, cycles[i] > 0 ? page_format(page, "%.2f", cycles[i]) : "-",
                  TONE_NONE);
}

static const json_t *find_cpu(const json_t *report, const json_t *loop)
{
    size_t index;
    json_t *cpu;
    json_array_foreach(json_object_get(report, "cpus"), index, cpu)
        if (json_equal(json_object_get(cpu, "name"), json_object_get(loop, "cpu")) &&
            json_equal(json_object_get(cpu, "triple"), json_object_get(loop, "triple")))
            return cpu;
    return NULL;
}

/* Without the CPU's table, the units that the loop uses are all that is known. */
static json_t *list_resources(const json_t *cpu, const json_t *loop)
{
    if (json_is_array(json_object_get(cpu, "resources")))
        return json_incref(json_object_get(cpu, "resources"));

    g_autoptr(json_t) used = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        json_object_update(used, json_object_get(json_object_get(loop, sides[i]), "pressure"));

    json_t *resources = json_array(), *cycles;
    const char *unit;
    json_object_foreach(used, unit, cycles)
        json_array_append_new(resources, json_pack("{ss si}", "name", unit, "units", 1));
    return resources;
}

void render_resources(Page *page, const json_t *report, const json_t *loop)
{
    static const Column columns[] = {
        { "resource", COLUMN_CODE }, { "size", COLUMN_TEXT },   { "mask", COLUMN_CODE },
        { "base", COLUMN_NUMBER },   { "head", COLUMN_NUMBER },
    };

    const json_t *cpu = find_cpu(report, loop);
    g_autoptr(json_t) resources = list_resources(cpu, loop);
    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < MIN(json_array_size(resources), MAX_RESOURCES); i++)
        add_resource(page, &table, loop, json_array_get(resources, i));

    page_start_section(page, "The CPU's resources", true);
    page_paragraph(
        page, "The cycles that an iteration of %s takes from each, on %s as LLVM %s models it.",
        page_code(page, loop_name(page, loop)), page_plain(page, json_get_text(loop, "cpu")),
        page_plain(page, json_get_text(cpu, "llvm_version")));
    page_table(page, &table);
    page_end_section(page);
}
