#include "worker/explain/steps.h"

#include "worker/explain/decode.h"

static Flow flow_of(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return FLOW_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return FLOW_JUMP;
    case ZYDIS_CATEGORY_CALL:
        return FLOW_CALL;
    case ZYDIS_CATEGORY_RET:
        return FLOW_RETURN;
    default:
        return FLOW_ONWARD;
    }
}

static void note_accesses(Step *step, const ZydisDecodedInstruction *instruction,
                          const ZydisDecodedOperand *operands)
{
    /* These name an address without touching it. */
    ZydisInstructionCategory category = instruction->meta.category;
    if (category == ZYDIS_CATEGORY_WIDENOP || category == ZYDIS_CATEGORY_PREFETCH)
        return;

    for (guint i = 0; i < instruction->operand_count; i++) {
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) {
            step->loads |= (operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
            step->stores |= (operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
        }
    }
}

static guint8 latency_of(const ZydisDecodedInstruction *instruction)
{
    const char *name = ZydisMnemonicGetString(instruction->mnemonic);

    if (instruction->mnemonic == ZYDIS_MNEMONIC_SYSCALL)
        return 200;
    if (strstr(name, "div") || strstr(name, "sqrt") || strstr(name, "fence") ||
        instruction->attributes & (ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_REP))
        return 20;
    return strstr(name, "mul") ? 3 : 1;
}

static bool decode(const Binary *binary, Step *step)
{
    Decoded decoded;
    if (!decode_at(binary, step->address, &decoded))
        return false;

    const ZydisDecodedInstruction *instruction = &decoded.instruction;
    step->bytes = decoded.bytes;
    step->length = instruction->length;
    step->flow = flow_of(instruction);
    step->latency = latency_of(instruction);
    if (instruction->raw.imm[0].is_relative)
        step->target = step->address + step->length + instruction->raw.imm[0].value.s;
    note_accesses(step, instruction, decoded.operands);
    return true;
}

static void add_block(GArray *steps, const Binary *binary, const Block *block)
{
    guint64 address = block->offset;

    for (guint32 left = block->instructions; left > 0; left--) {
        Step step = { .address = address, .executions = block->executions, .latency = 1 };
        bool is_decoded = binary && decode(binary, &step);
        if (!is_decoded)
            step.executions *= left;

        g_array_append_val(steps, step);
        if (!is_decoded)
            return;
        address += step.length;
    }
}

static int compare_addresses(const void *left, const void *right)
{
    const Step *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

GArray *routine_steps(const Routine *routine)
{
    const Binary *binary = decode_can_read(routine->image->binary) ? routine->image->binary : NULL;

    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    for (guint i = 0; i < routine->blocks->len; i++)
        add_block(steps, binary, &g_array_index(routine->blocks, Block, i));
    g_array_sort(steps, compare_addresses);

    Step *all = (Step *)steps->data;
    guint kept = 0;
    for (guint i = 0; i < steps->len; i++) {
        if (kept > 0 && all[kept - 1].address == all[i].address)
            all[kept - 1].executions += all[i].executions;
        else
            all[kept++] = all[i];
    }
    return g_array_set_size(steps, kept);
}

Mix step_mix(const Step *step)
{
    return (Mix){
        .loads = step->loads ? step->executions : 0,
        .stores = step->stores ? step->executions : 0,
        .branches = step->flow != FLOW_ONWARD ? step->executions : 0,
    };
}

void mix_add(Mix *total, Mix more)
{
    total->loads += more.loads;
    total->stores += more.stores;
    total->branches += more.branches;
}

static Mix execution_mix(const Execution *execution)
{
    Mix total = { 0 };

    for (guint i = 0; i < execution->routines->len; i++) {
        g_autoptr(GArray) steps = routine_steps(execution->routines->pdata[i]);
        for (guint j = 0; j < steps->len; j++)
            mix_add(&total, step_mix(&g_array_index(steps, Step, j)));
    }
    return total;
}

void execution_tally(const Execution *execution, Tally *tally)
{
    guint64 all = 0, unreadable = 0;
    for (guint i = 0; i < execution->routines->len; i++) {
        const Routine *routine = execution->routines->pdata[i];
        all += routine->instructions;
        unreadable += decode_can_read(routine->image->binary) ? 0 : routine->instructions;
    }
    if (unreadable >= all / 20)
        return;

    Mix mix = execution_mix(execution);
    tally_set(tally, EVENT_LOADS, mix.loads);
    tally_set(tally, EVENT_STORES, mix.stores);
    tally_set(tally, EVENT_BRANCHES, mix.branches);
}
