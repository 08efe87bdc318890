#include "worker/explain/throughput/mca.h"

#include "core/digest.h"
#include "worker/explain/throughput/analysis.h"
#include "worker/explain/throughput/assembly.h"
#include "worker/explain/throughput/bottleneck.h"

#include <string.h>

/* llvm-mca holds a whole batch's results in memory, and a larger batch is no faster. */
#define BATCH_BYTES(depth) ((depth) == DEPTH_BOUND ? 150000 : 50000)
#define BATCH_REGIONS 1000

/* The first to skip what it does not know, and to let a call cost less than 100 cycles. */
#define LENIENT_VERSION 19

typedef struct {
    char *key, *assembly;
    json_t *analysis; /* Empty until it is answered. */
} Question;

typedef struct {
    Llvm *llvm;
    const Target *target;
    Depth depth;
} Inquiry;

static void question_clear(void *data)
{
    Question *question = data;
    g_free(question->key);
    g_free(question->assembly);
}

static char *simulate(const Inquiry *inquiry, const Question *questions, guint count, bool as_text,
                      GError **error)
{
    g_autoptr(GString) input = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(input, "# LLVM-MCA-BEGIN %u\n%s# LLVM-MCA-END %u\n", i,
                               questions[i].assembly, i);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, as_text ? "--bottleneck-analysis" : "--json",
                            inquiry->depth == DEPTH_BOUND ? "--iterations=1" : "--iterations=100",
                            NULL);
    if (as_text || inquiry->depth != DEPTH_FULL)
        g_strv_builder_add_many(builder, "--instruction-info=false", "--resource-pressure=false",
                                NULL);

    /* A callee's cost is its own. A lone region is run strictly, to learn what is wrong with it. */
    if (inquiry->llvm->major >= LENIENT_VERSION)
        g_strv_builder_add_many(builder, "--call-latency=1",
                                count > 1 ? "--skip-unsupported-instructions=any" : NULL, NULL);

    g_auto(GStrv) options = g_strv_builder_end(builder);
    return llvm_run(inquiry->llvm, "llvm-mca", inquiry->target, (const char *const *)options,
                    input->str, error);
}

/* Resources have a unit's number in their names, as a raw byte. */
static json_t *simulate_as_json(const Inquiry *inquiry, const Question *questions, guint count,
                                GError **error)
{
    g_autofree char *text = simulate(inquiry, questions, count, false, error);
    if (!text)
        return NULL;

    json_t *output = json_loads(text, JSON_ALLOW_NUL, NULL);
    return output ? output : fail_null(error, ERROR_FAILED, "llvm-mca printed no JSON");
}

static void answer(const Inquiry *inquiry, const Question *question, json_t *analysis,
                   bool is_lasting)
{
    if (is_lasting)
        shelf_keep(inquiry->llvm->shelf, question->key, analysis);
    json_object_update_new(question->analysis, analysis);
}

static void refuse(const Inquiry *inquiry, const Question *question, const char *problem,
                   bool is_lasting)
{
    answer(inquiry, question, json_pack("{so}", "problem", json_text(problem)), is_lasting);
}

static bool ask(const Inquiry *inquiry, const Question *questions, guint count, GError **error)
{
    g_autoptr(json_t) output = simulate_as_json(inquiry, questions, count, error);
    g_autofree char *text = NULL;
    if (!output || (inquiry->depth == DEPTH_FULL &&
                    !(text = simulate(inquiry, questions, count, true, error))))
        return false;

    size_t index;
    json_t *region;
    json_array_foreach(json_object_get(output, "CodeRegions"), index, region) {
        const char *name = json_get_text(region, "Name");
        guint64 place = name ? g_ascii_strtoull(name, NULL, 10) : count;
        json_t *analysis =
            place < count ? analysis_read(output, region, questions[place].assembly) : NULL;

        if (analysis && text)
            bottleneck_describe(analysis, dialect_of_triple(inquiry->target->triple), text, name);
        if (analysis)
            answer(inquiry, &questions[place], analysis, true);
    }
    return true;
}

/* One region can bring down its batch, so a batch that fails is halved until that one is alone. */
static void ask_or_halve(const Inquiry *inquiry, const Question *questions, guint count)
{
    g_autoptr(GError) error = NULL;
    if (!ask(inquiry, questions, count, &error) && count > 1 && !inquiry->llvm->breakdown) {
        ask_or_halve(inquiry, questions, count / 2);
        ask_or_halve(inquiry, questions + count / 2, count - count / 2);
        return;
    }

    for (const Question *question = questions; question < questions + count; question++) {
        if (json_object_size(question->analysis) > 0)
            continue;

        if (error)
            refuse(inquiry, question, error->message, false);
        else if (count > 1 && inquiry->depth == DEPTH_FULL)
            ask_or_halve(inquiry, question, 1);
        else
            refuse(inquiry, question, "llvm-mca has no model of one of its instructions", true);
    }
}

/* An instrument lasts into the later regions of its batch, and nothing can unset it. */
static bool has_instruments(const Target *target)
{
    return g_str_has_prefix(target->triple, "riscv");
}

static void ask_in_batches(const Inquiry *inquiry, const GArray *questions)
{
    const Question *all = (Question *)questions->data;
    guint most = has_instruments(inquiry->target) ? 1 : BATCH_REGIONS;

    for (guint start = 0, end = 0; start < questions->len; start = end) {
        for (size_t size = 0;
             end < questions->len && end - start < most && size < BATCH_BYTES(inquiry->depth);
             end++)
            size += strlen(all[end].assembly);
        ask_or_halve(inquiry, all + start, end - start);
    }
}

/* Turns machine code into assembly, and leaves out the questions for which that fails. */
static void disassemble(const Inquiry *inquiry, GArray *questions)
{
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    for (guint i = 0; i < questions->len; i++)
        g_ptr_array_add(codes, g_array_index(questions, Question, i).assembly);

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) texts = assembly_of_codes(inquiry->llvm, inquiry->target, codes, &error);

    for (guint i = questions->len; i-- > 0;) {
        Question *question = &g_array_index(questions, Question, i);
        g_free(question->assembly);
        question->assembly = texts ? g_strdup(texts->pdata[i]) : NULL;
        if (!question->assembly) {
            refuse(inquiry, question,
                   error ? error->message : "llvm-mc cannot disassemble one of its instructions",
                   !error);
            g_array_remove_index(questions, i);
        }
    }
}

static char *key_of(const Inquiry *inquiry, const char *code)
{
    const Target *target = inquiry->target;
    char depth[] = { (char)('0' + inquiry->depth), '\0' };
    return digest_texts(inquiry->llvm->version, target->triple, target->cpu,
                        target->features ? target->features : "", depth, code, NULL);
}

static json_t *look_up(const Inquiry *inquiry, const char *code, GArray *questions)
{
    g_autofree char *key = key_of(inquiry, code);
    json_t *analysis = shelf_find(inquiry->llvm->shelf, key);
    if (analysis)
        return analysis;

    Question question = { g_steal_pointer(&key), g_strdup(code), json_object() };
    g_array_append_val(questions, question);
    return question.analysis;
}

json_t *mca_analyse(Llvm *llvm, const Target *target, Depth depth, const GPtrArray *codes)
{
    Inquiry inquiry = { llvm, target, depth };
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(Question));
    g_array_set_clear_func(questions, question_clear);

    json_t *analyses = json_array();
    g_autoptr(json_t) by_code = json_object();
    for (guint i = 0; i < codes->len; i++) {
        const char *code = codes->pdata[i];
        if (!json_object_get(by_code, code))
            json_object_set_new_nocheck(by_code, code, look_up(&inquiry, code, questions));
        json_array_append(analyses, json_object_get(by_code, code));
    }

    if (questions->len > 0 && *(char *)codes->pdata[0] == '[')
        disassemble(&inquiry, questions);
    ask_in_batches(&inquiry, questions);
    return analyses;
}
