#include "worker/explain/throughput/study.h"

#include "core/verdict/verdict.h"
#include "worker/explain/throughput/analysis.h"
#include "worker/explain/throughput/choice.h"
#include "worker/explain/throughput/entry.h"
#include "worker/explain/throughput/mca.h"
#include "worker/explain/throughput/targets.h"

#include <math.h>

/* For each CPU. */
#define MAX_COUPLES 40

typedef struct {
    json_t *report;
    const Study *study;
    const Target *target;
} Sitting;

/* Says what a vector instruction's figures assume. Returns whether any had no LMUL. */
static bool add_instruments(json_t *side, const Piece *piece)
{
    bool lacks_lmul = false;
    size_t index;
    json_t *instruction;

    json_array_foreach(json_object_get(side, "instructions"), index, instruction) {
        const char *text = json_get_text(instruction, "text");
        if (index >= piece->instruments->len || *text != 'v' || g_str_has_prefix(text, "vset"))
            continue;

        Instruments own = g_array_index(piece->instruments, Instruments, index);
        json_object_update_new(instruction,
                               json_pack("{ss? ss?}", "lmul", own.lmul, "sew", own.sew));
        lacks_lmul |= !own.lmul;
    }
    return lacks_lmul;
}

static json_t *describe_piece(const Sitting *sitting, const Specimen *specimen, const Piece *piece,
                              const json_t *analysis)
{
    guint line = specimen_line(specimen, piece);
    json_t *side =
        json_pack("{so so so? si si}", "function", json_text(piece->title), "file",
                  json_text(specimen->file), "line", line ? json_integer(line) : NULL, "calls",
                  piece->calls, "string_instructions", piece->string_instructions);
    json_object_update_new(side, piece->problem ? json_pack("{ss}", "problem", piece->problem)
                                                : json_deep_copy(analysis));

    if (g_str_has_prefix(sitting->target->triple, "riscv") && add_instruments(side, piece))
        report_add_note(sitting->report,
                        "'%s' has vector instructions under no vsetvli or LLVM-MCA-RISCV-LMUL "
                        "comment, so their figures are the worst case",
                        piece->name);
    return side;
}

static void add_row(const Sitting *sitting, const char *name, const json_t *base,
                    const json_t *head)
{
    const char *problem = json_get_text(json_get_text(head, "problem") ? head : base, "problem");
    Status status = problem ? STATUS_FAILED : head ? STATUS_ADDED : STATUS_REMOVED;

    Difference difference = difference_unknown(status, sitting->study->floor);
    if (base && head && !problem)
        difference = difference_of_values(analysis_cycles(base), analysis_cycles(head),
                                          sitting->study->floor);
    difference.base = analysis_cycles(base) > 0 ? analysis_cycles(base) : NAN;
    difference.head = analysis_cycles(head) > 0 ? analysis_cycles(head) : NAN;

    report_add_row(sitting->report, &(Row){ name, metric_find(METRIC_ESTIMATED_CYCLES), false,
                                            difference, problem });
}

static void add_couple(const Sitting *sitting, Couple couple, const json_t *before,
                       const json_t *after)
{
    const Study *study = sitting->study;
    g_autoptr(json_t) base =
        couple.base ? describe_piece(sitting, study->base, couple.base, before) : NULL;
    g_autoptr(json_t) head =
        couple.head ? describe_piece(sitting, study->head, couple.head, after) : NULL;

    const Piece *piece = couple_newest(couple);
    const char *kind = piece_kind_name(piece->kind), *file = study->subject->file;
    g_autofree char *name = g_strdup_printf("%s%s%s on %s", file ? file : "", file ? ": " : "",
                                            piece->title, sitting->target->cpu);

    add_row(sitting, name, base, head);
    entry_add(sitting->report,
              &(Entry){ name, kind, couple_status(couple), sitting->target, base, head });
    if (piece->kind == PIECE_REGION && (!base || !head))
        report_add_note(sitting->report, "only %s has the region '%s'",
                        (head ? study->head : study->base)->side, piece->name);
}

static void add_couples(const Sitting *sitting, const GArray *couples)
{
    const Couple *all = (Couple *)couples->data;

    /* A piece that is missing or has a problem stands as a nop, whose answer is not used. */
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    for (guint i = 0; i < 2 * couples->len; i++) {
        const Piece *piece = i % 2 == 0 ? all[i / 2].base : all[i / 2].head;
        g_ptr_array_add(codes, piece && !piece->problem ? piece->assembly->str : "nop\n");
    }

    Llvm *llvm = sitting->study->head->llvm;
    g_autoptr(json_t) analyses = mca_analyse(llvm, sitting->target, DEPTH_FULL, codes);
    entry_add_cpu(sitting->report, llvm, sitting->target);
    for (guint i = 0; i < couples->len; i++)
        add_couple(sitting, all[i], json_array_get(analyses, 2 * i),
                   json_array_get(analyses, 2 * i + 1));
}

static int compare_interest(const void *left, const void *right)
{
    return g_str_equal(couple_status(*(const Couple *)left), "same") -
           g_str_equal(couple_status(*(const Couple *)right), "same");
}

static void limit_couples(const Sitting *sitting, GArray *couples)
{
    if (couples->len <= MAX_COUPLES)
        return;

    report_add_note(sitting->report,
                    "%s has %u functions, loops or regions, of which %d are analysed, the changed "
                    "ones first; name those that matter",
                    sitting->study->head->side, couples->len, MAX_COUPLES);
    g_array_sort(couples, compare_interest);
    g_array_set_size(couples, MAX_COUPLES);
}

static bool check_side(const Sitting *sitting, const Specimen *specimen, const GPtrArray *pieces,
                       GError **error)
{
    g_autoptr(GError) lack = NULL;
    if (!specimen->content)
        error_set(&lack, ERROR_NOT_FOUND, "%s is missing", specimen->side);
    else if (choice_check(sitting->study->subject, pieces, specimen->side, &lack))
        return true;

    if (sitting->study->is_strict)
        return fail(error, ERROR_INVALID, "%s", lack->message);
    report_add_note(sitting->report, "%s", lack->message);
    return true;
}

static bool has_any_couple(const GArray *couples)
{
    for (guint i = 0; i < couples->len; i++)
        if (g_array_index(couples, Couple, i).base && g_array_index(couples, Couple, i).head)
            return true;
    return false;
}

static bool refuse_strangers(const Study *study, Couple first, GError **error)
{
    return fail(error, ERROR_INVALID,
                "the files have nothing in common to compare: only %s has the %s '%s'",
                (first.head ? study->head : study->base)->side,
                piece_kind_name(couple_newest(first)->kind), couple_newest(first)->name);
}

static bool sit(const Sitting *sitting, GError **error)
{
    const Study *study = sitting->study;
    g_autoptr(GPtrArray) base = specimen_pieces(study->base, sitting->target, error);
    g_autoptr(GPtrArray) head = base ? specimen_pieces(study->head, sitting->target, error) : NULL;
    if (!head || !check_side(sitting, study->base, base, error) ||
        !check_side(sitting, study->head, head, error))
        return false;

    g_autoptr(GArray) couples = choice_of(study->subject, base, head);
    if (study->is_strict && couples->len > 0 && !has_any_couple(couples))
        return refuse_strangers(study, g_array_index(couples, Couple, 0), error);

    limit_couples(sitting, couples);
    add_couples(sitting, couples);
    return true;
}

bool study_report(json_t *report, const Study *study, GError **error)
{
    if (!specimen_open(study->base, error) || !specimen_open(study->head, error))
        return false;

    g_autoptr(GArray) targets = targets_of(study->subject, study->base, study->head, error);
    for (guint i = 0; targets && i < targets->len; i++)
        if (!sit(&(Sitting){ report, study, &g_array_index(targets, Target, i) }, error))
            return false;
    return targets != NULL;
}
