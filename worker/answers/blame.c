/* blame.c - name the cause of each case that moved. */
#include "worker/explain/blame/blame.h"

#include "core/verdict/verdict.h"
#include "worker/answers/answers.h"
#include "worker/explain/blame/definitions.h"
#include "worker/explain/blame/marks.h"
#include "worker/explain/call_tree.h"
#include "worker/explain/focus.h"
#include "worker/explain/functions.h"

/* A harness runs for the same time on both sides, so its profile is scaled to one iteration. */
static void narrow_to_case(Accused *row, const json_t *one, guint cases)
{
    const char *own_name = json_get_text(one, "own_name");
    const Execution *base = execution_focus(row->executions[SIDE_BASE], own_name, cases);
    const Execution *head = execution_focus(row->executions[SIDE_HEAD], own_name, cases);
    if (base && head) {
        row->executions[SIDE_BASE] = base;
        row->executions[SIDE_HEAD] = head;
    }

    row->scales[SIDE_BASE] =
        json_get_number(one, "base") / (double)row->executions[SIDE_BASE]->instructions;
    row->scales[SIDE_HEAD] =
        json_get_number(one, "head") / (double)row->executions[SIDE_HEAD]->instructions;
}

json_t *answer_blame(json_t *facts, GError **error)
{
    const Execution *executions[2];
    if (!read_executions(facts, executions, error))
        return NULL;

    Changes *changes = read_changes();
    definitions_find(changes);
    g_autoptr(GHashTable) opened = wire_unpack_set(json_object_get(facts, "opened"));
    bool reads_nothing_built = reads_only_changed_files(changes, opened);
    json_t *report = report_new();

    size_t index;
    json_t *one;
    json_array_foreach(json_object_get(facts, "moved"), index, one) {
        Move move = { json_get_number(one, "change"), (int)json_get_integer(one, "time_change"),
                      opened, reads_nothing_built };
        Accused row = {
            json_get_text(one, "name"), { executions[0], executions[1] }, { 1, 1 }, move
        };
        if (!json_get_flag(facts, "is_whole"))
            narrow_to_case(&row, one, json_get_integer(facts, "cases"));

        blame_row(report, changes, &row);
        functions_report(report, row.benchmark, row.executions, row.scales);
        call_tree_report(report, row.benchmark, row.executions, row.scales);
    }

    json_object_set_new(report, "marks", marks_describe(changes));
    return report;
}
