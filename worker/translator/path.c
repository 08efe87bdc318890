/* path.c - decode blocks. */
#include "worker/translator/path.h"

#include "worker/translator/hooks.h"
#include "worker/translator/page_ends.h"

Path draft;

static Instruction instructions[MAX_TRACE_INSTRUCTIONS + MAX_BLOCK_INSTRUCTIONS];

static const Region *code_region_at(u64 address)
{
    const Region *region = region_at(address);
    return region && region->protection & PROT_EXEC ? region : NULL;
}

/* How far one instruction may reach, into the next region if that is executable too. */
static u64 reach_of(const Region *region)
{
    const Region *next = code_region_at(region->end);
    return next ? next->end : region->end;
}

/* Returns NULL if not even one instruction can be translated there. */
static Step *add_step(const Region *region, u64 address, u64 limit, int most)
{
    Instruction *first = &instructions[draft.instruction_count];
    int count = 0;

    /* A store may change the very next instruction. */
    u8 final_traits = region_is_volatile(region) ? MAY_WRITE_CODE : 0;

    while (count < most && address < limit) {
        Instruction *instruction = &first[count];
        decode(instruction, address, limit);
        if (instruction->shape.operation >= OP_INVALID)
            break;

        page_ends_ignore(region, instruction);
        count++;
        address = instruction_end(instruction);
        if (instruction->shape.operation != OP_PLAIN || instruction->shape.traits & final_traits ||
            hooks_at(region, address))
            break;
    }
    if (!count)
        return NULL;

    Step *step = &draft.steps[draft.step_count++];
    *step = (Step){ region, first, count, .ends_segment = true };
    draft.instruction_count += count;

    Operation operation = step_last(step)->shape.operation;
    if (operation == OP_JUMP || operation == OP_CALL)
        step->target = instruction_target(step_last(step));
    return step;
}

const Path *path_of_block(u64 address)
{
    const Region *region = code_region_at(address);
    if (!region)
        return NULL;

    draft.step_count = draft.instruction_count = 0;
    draft.is_trace = false;
    draft.is_checked = region_is_volatile(region);
    draft.can_promote = !region->is_shared;
    if (add_step(region, address, region->end, MAX_BLOCK_INSTRUCTIONS))
        return &draft;

    draft.is_checked = true;
    draft.can_promote = false;
    return add_step(region, address, reach_of(region), 1) ? &draft : NULL;
}

Instruction path_obstacle(u64 address)
{
    Instruction instruction = { .address = address, .shape.operation = OP_CUT_OFF };
    const Region *region = code_region_at(address);

    if (region)
        decode(&instruction, address, reach_of(region));
    if (region && instruction.shape.operation == OP_CUT_OFF)
        instruction.address = reach_of(region);
    return instruction;
}

bool ends_in_plain_return(const Step *step)
{
    if (step_last(step)->shape.operation != OP_RETURN || pops_arguments(step_last(step)))
        return false;

    /* A block that writes the address itself means a jump. */
    for (int i = step->count - 2; i >= 0; i--) {
        u8 traits = step->instructions[i].shape.traits;
        if (traits & (WRITES_TOP | MOVES_STACK))
            return !(traits & WRITES_TOP);
    }
    return true;
}

bool is_stub(const Step *step)
{
    const int longest = 2;
    return step_last(step)->shape.operation == OP_INDIRECT_JUMP && step->count <= longest &&
           !(step_traits(step) & MOVES_STACK) && region_is_library(step->region);
}

static const Region *region_for_trace(u64 address)
{
    if (!draft.step_count)
        return code_region_at(address);

    const Region *last = draft.steps[draft.step_count - 1].region;
    if (address >= last->start && address < last->end)
        return last;

    const Region *other = code_region_at(address);
    return other && region_is_library(other) && region_is_library(last) ? other : NULL;
}

/* Bytes are only known to stay once their pages are protected, so it protects before it decodes. */
Step *path_extend(u64 address)
{
    const Region *region = region_for_trace(address);
    if (!region || draft.step_count == MAX_STEPS ||
        draft.instruction_count >= MAX_TRACE_INSTRUCTIONS ||
        (draft.step_count && hooks_at(region, address)))
        return NULL;
    if (!region_is_volatile(region))
        return add_step(region, address, region->end, MAX_BLOCK_INSTRUCTIONS);

    u64 page_end = ALIGN_DOWN(address, PAGE) + PAGE;
    if (!guards_protect(region, address))
        return NULL;

    Step *step = add_step(region, address, page_end, MAX_BLOCK_INSTRUCTIONS);
    if (!step && page_end < region->end && guards_protect(region, page_end))
        step = add_step(region, address, page_end + PAGE, 1);
    return step;
}

void path_cut_after(const Step *step)
{
    draft.step_count = (int)(step + 1 - draft.steps);
    draft.instruction_count = (int)(step_last(step) + 1 - instructions);
}
