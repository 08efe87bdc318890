#include "worker/explain/blame/blame.h"

#include "core/render/report.h"
#include "core/verdict/verdict.h"
#include "worker/explain/functions.h"

#include <math.h>

#define MAX_ENTRIES 12

/* A row of instructions per iteration can move by a fraction. */
static double rounded(double instructions, const Accused *row)
{
    double precision = fabs(row->move.change) < 1000 ? 100 : 1;
    return round(instructions * precision) / precision;
}

static json_t *add_entry(json_t *report, const Accused *row, const char *function, double delta)
{
    json_t *entry =
        json_pack("{ss ss so sn sn sn so}", "benchmark", row->benchmark, "metric",
                  row->move.time_change ? METRIC_WALL_TIME : METRIC_INSTRUCTIONS, "function",
                  json_text(function), "file", "line", "side", "delta", report_number(delta));
    report_add(report, "blame", entry);
    return entry;
}

static void add_suspect(json_t *report, const Accused *row, const Suspect *suspect, double delta)
{
    const ChangedLine *line = suspect->line;
    SideName side = line                              ? changed_line_side(line)
                    : suspect->change->file->new_path ? SIDE_HEAD
                                                      : SIDE_BASE;
    g_autofree char *text = line ? g_strstrip(g_strndup(line->diff->text, 400)) : NULL;

    json_object_update_new(
        add_entry(report, row, suspect->function ? suspect->function->name : NULL, delta),
        json_pack("{so so ss so so sb}", "file", json_text(change_path(suspect->change, side)),
                  "line", line ? json_integer(changed_line_number(line)) : json_null(), "side",
                  side == SIDE_HEAD ? "head" : "base", "text", json_text(text), "indirect",
                  report_number(rounded(suspect->indirect, row)), "guess", suspect->is_guess));
}

/* These two return how much of the change they have named. */
static double blame_lines(json_t *report, const Charges *charges, const Accused *row)
{
    g_autoptr(GArray) suspects = suspects_find(charges, &row->move);
    double named = 0;

    for (guint i = 0; i < MIN(suspects->len, MAX_ENTRIES); i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        add_suspect(report, row, suspect, rounded(suspect->instructions, row));
        named += rounded(suspect->instructions, row);
    }
    return named;
}

static double blame_functions(json_t *report, const Accused *row)
{
    g_autoptr(GPtrArray) functions = functions_compare(row->executions, row->scales);
    double named = 0;

    for (guint i = 0; i < MIN(functions->len, MAX_ENTRIES); i++) {
        const FunctionCost *function = functions->pdata[i];
        double delta = rounded(function->head - function->base, row);
        add_entry(report, row, function->name, delta);
        named += delta;
    }
    return named;
}

static void record_line_costs(Changes *changes, const Charges *charges, const Accused *row)
{
    for (guint i = 0; i < changes->lines->len; i++) {
        ChangedLine *line = changes->lines->pdata[i];
        double cost = rounded(charges->lines[i].instructions[changed_line_side(line)], row);
        if (cost == 0)
            continue;

        if (!line->costs)
            line->costs = json_object();
        json_object_set_new(line->costs, row->benchmark, report_number(cost));
    }
}

void blame_row(json_t *report, Changes *changes, const Accused *row)
{
    g_autoptr(GHashTable) functions = functions_new();
    g_autoptr(Survey) base = survey_new(changes, functions, row->executions[SIDE_BASE], SIDE_BASE);
    g_autoptr(Survey) head = survey_new(changes, functions, row->executions[SIDE_HEAD], SIDE_HEAD);

    size_t before = json_array_size(json_object_get(report, "blame"));
    double named = 0;

    if (base->lacks_lines || head->lacks_lines) {
        report_add_note(report, "the build has no debug information, so only functions are named; "
                                "for lines, build with -g (Cargo: debug = true) and do not strip");
    } else {
        g_autoptr(Charges) charges =
            charges_new(changes, functions, (Survey *[]){ base, head }, row->scales);
        record_line_costs(changes, charges, row);
        named = blame_lines(report, charges, row);
    }

    if (json_array_size(json_object_get(report, "blame")) == before)
        named = blame_functions(report, row);

    double rest = rounded(row->move.change - named, row);
    if (rest != 0)
        add_entry(report, row, NULL, rest);
}

void blame_note_reach(Changes *changes, const Execution *head)
{
    g_autoptr(GHashTable) functions = functions_new();
    survey_free(survey_new(changes, functions, head, SIDE_HEAD));
}
