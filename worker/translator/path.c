/* path.c - decode blocks, and string the hot ones into traces. */
#include "worker/translator/path.h"

#include "worker/translator/hooks.h"

#define MAX_TRACE_INSTRUCTIONS 400

/* A branch that leaves its trace more often than this ends a segment. Otherwise leaving costs a
 * counter and a jump, and staying costs nothing. */
#define RARE_PERCENT 10

/* Each increment of a counter waits for the last, so short loops share one among several turns. */
#define UNROLL_INSTRUCTIONS 24

static Path path;
static Instruction instructions[MAX_TRACE_INSTRUCTIONS + 2 * MAX_BLOCK_INSTRUCTIONS];
static int instruction_count;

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

/* Returns false if not even one instruction can be translated there. */
static bool add_step(u64 address, u64 limit, int most)
{
    Step step = { .instructions = &instructions[instruction_count], .ends_segment = true };

    /* A store may change the very next instruction. */
    u8 final_traits = region_is_volatile(path.region) ? MAY_WRITE_CODE : 0;

    while (step.count < most && address < limit) {
        Instruction *instruction = &instructions[instruction_count];
        decode(instruction, address, limit);
        if (instruction->shape.operation >= OP_INVALID)
            break;

        instruction_count++;
        step.count++;
        address = instruction_end(instruction);
        if (instruction->shape.operation != OP_PLAIN || instruction->shape.traits & final_traits ||
            hooks_at(path.region, address))
            break;
    }

    if (step.count)
        path.steps[path.step_count++] = step;
    return step.count;
}

static bool start_path(u64 address, bool is_trace)
{
    path.region = code_region_at(address);
    path.is_trace = is_trace;
    path.step_count = instruction_count = 0;
    return path.region;
}

const Path *path_of_block(u64 address)
{
    if (!start_path(address, false))
        return NULL;

    path.is_checked = region_is_volatile(path.region);
    path.can_promote = !path.region->is_shared;
    if (add_step(address, path.region->end, MAX_BLOCK_INSTRUCTIONS))
        return &path;

    path.is_checked = true;
    path.can_promote = false;
    return add_step(address, reach_of(path.region), 1) ? &path : NULL;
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

/* Bytes are only known to stay once their pages are protected, so it protects before it decodes. */
static bool add_trace_step(u64 address)
{
    const Region *region = path.region;
    if (address < region->start || address >= region->end)
        return false;
    if (!region_is_volatile(region))
        return add_step(address, region->end, MAX_BLOCK_INSTRUCTIONS);

    u64 page_end = ALIGN_DOWN(address, PAGE) + PAGE;
    if (!guards_protect(region, address))
        return false;
    return add_step(address, page_end, MAX_BLOCK_INSTRUCTIONS) ||
           (page_end < region->end && guards_protect(region, page_end) &&
            add_step(address, page_end + PAGE, 1));
}

/* How often a block's link was taken, at most. */
static u64 times_taken(const Thread *thread, u32 link)
{
    u32 target = exits[link].target;
    return target ? counter_executions(thread, fragments[target].counter) : 0;
}

/* The block may have been made of other bytes, or have ended elsewhere. */
static bool leads_to(const Fragment *block, int successor, u64 address)
{
    return block->successors && exits[block->successors + successor].kind <= LINK_CALL &&
           exits[block->successors + successor].address == address;
}

static void predict_branch(const Thread *thread, const Fragment *block, Step *step)
{
    u64 target = instruction_target(step_last(step)), next = step_end(step);
    if (!leads_to(block, 0, target) || !leads_to(block, 1, next))
        return;

    /* Other blocks lead to the same places, so the smaller number says more. */
    u64 executions = counter_executions(thread, block->counter);
    u64 taken = times_taken(thread, block->successors);
    u64 passed = times_taken(thread, block->successors + 1);
    if (taken < passed && taken < executions)
        passed = executions - taken;
    else if (passed < executions)
        taken = executions - passed;
    else
        taken = passed = executions;

    bool is_loop = target == step_start(&path.steps[0]);
    step->likely = taken > passed || (taken == passed && is_loop) ? target : next;
    step->ends_segment = MIN(taken, passed) * 100 > executions * RARE_PERCENT;
}

static void predict(const Thread *thread, const Fragment *block, Step *step)
{
    const Instruction *last = step_last(step);

    switch (last->shape.operation) {
    case OP_PLAIN:
        step->likely = step_end(step);
        step->ends_segment = false;
        break;
    case OP_JUMP:
        step->likely = instruction_target(last);
        step->ends_segment = false;
        break;
    case OP_BRANCH:
        predict_branch(thread, block, step);
        break;
    case OP_CALL:
    case OP_INDIRECT_CALL:
        if (region_is_library(path.region))
            step->likely = step_end(step);
        break;
    default:
        break;
    }
}

/* A call through the procedure linkage table becomes one indirect call. */
static Step *add_stub_called_by(Step *call)
{
    const int longest = 2;
    if (step_last(call)->shape.operation != OP_CALL || !call->likely ||
        path.step_count == MAX_STEPS)
        return call;

    u64 target = instruction_target(step_last(call));
    if (target < path.region->start || hooks_at(path.region, target) ||
        !add_step(target, path.region->end, longest))
        return call;

    Step *stub = call + 1;
    if (step_last(stub)->shape.operation != OP_INDIRECT_JUMP ||
        stub->instructions->shape.traits & MOVES_STACK) {
        instruction_count -= stub->count;
        path.step_count--;
        return call;
    }

    stub->is_called = true;
    stub->likely = call->likely;
    call->ends_segment = false;
    return stub;
}

static bool is_on_path(u64 address)
{
    for (int i = 0; i < path.step_count; i++) {
        if (step_start(&path.steps[i]) == address)
            return true;
    }
    return false;
}

static bool is_one_segment(void)
{
    for (int i = 0; i < path.step_count; i++) {
        if (path.steps[i].ends_segment)
            return false;
    }
    return true;
}

/* The block to go on with, or NULL to end the trace. */
static Fragment *next_block(const Fragment *head, u64 address, bool *is_unrolling)
{
    Fragment *block = address ? cache_find(address, BY_JUMP) : NULL;
    if (!block || hooks_at(path.region, address) || path.step_count == MAX_STEPS ||
        instruction_count >= MAX_TRACE_INSTRUCTIONS)
        return NULL;

    if (block == head) {
        *is_unrolling = instruction_count < UNROLL_INSTRUCTIONS && is_one_segment();
        return *is_unrolling ? block : NULL;
    }
    if (block->entry != block->block || (is_on_path(address) && !*is_unrolling))
        return NULL;

    /* Its count came mostly from this path, and should not make it a head at once. */
    block->patience = MAX(block->patience, 1);
    return block;
}

const Path *path_of_trace(const Thread *thread, const Fragment *head)
{
    if (!start_path(head->address, true))
        return NULL;
    path.is_checked = false;

    bool is_unrolling = false;
    for (const Fragment *block = head; block && add_trace_step(block->address);) {
        Step *step = &path.steps[path.step_count - 1];
        predict(thread, block, step);
        block = next_block(head, add_stub_called_by(step)->likely, &is_unrolling);
    }

    if (!path.step_count)
        return NULL;
    path.steps[path.step_count - 1].ends_segment = true;
    return &path;
}
