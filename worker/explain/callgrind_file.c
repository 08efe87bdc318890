#include "worker/explain/callgrind_file.h"

#include "core/text.h"
#include "worker/explain/lines.h"
#include "worker/explain/steps.h"

static void append_name(GString *text, const char *key, const char *name)
{
    g_autofree char *line = text_one_line(name ? name : "???");
    /* A name that starts with a bracketed number would be read as an abbreviation. */
    g_string_append_printf(text, "%s%s%s\n", key, *line == '(' ? "_" : "", line);
}

static void append_costs(GString *text, guint64 instructions, Mix mix)
{
    g_string_append_printf(text, " %lu %lu %lu %lu\n", instructions, mix.loads, mix.stores,
                           mix.branches);
}

static void append_routine(GString *text, const Routine *routine, Lines *lines, Mix *total)
{
    g_autoptr(GArray) steps = routine_steps(routine);
    g_autofree char *name = routine_name(routine);
    const char *file = lines_at(lines, g_array_index(steps, Step, 0).address).file;

    append_name(text, "\nob=", routine->image->path);
    append_name(text, "fl=", file);
    append_name(text, "fn=", name);

    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        Place place = lines_at(lines, step->address);
        if (place.file != file)
            append_name(text, "fi=", file = place.file);

        Mix mix = step_mix(step);
        g_string_append_printf(text, "0x%lx %u", step->address, place.line);
        append_costs(text, step->executions, mix);
        mix_add(total, mix);
    }
}

GString *callgrind_file_new(const Execution *execution, const char *command)
{
    GString *text = g_string_new("# callgrind format\nversion: 1\ncreator: tare\n");
    append_name(text, "cmd: ", command);
    g_string_append(text, "positions: instr line\n"
                          "event: Ir : Instructions\n"
                          "event: Dr : Loads\n"
                          "event: Dw : Stores\n"
                          "event: Br : Branches\n"
                          "events: Ir Dr Dw Br\n");

    guint64 instructions = 0;
    Mix total = { 0 };
    for (guint i = 0; i < execution->images->len; i++) {
        const Image *image = execution->images->pdata[i];
        g_autoptr(Lines) lines = lines_new(image->binary);

        for (guint j = 0; j < execution->routines->len; j++) {
            const Routine *routine = execution->routines->pdata[j];
            if (routine->image == image) {
                append_routine(text, routine, lines, &total);
                instructions += routine->instructions;
            }
        }
    }

    g_string_append(text, "\ntotals:");
    append_costs(text, instructions, total);
    return text;
}
