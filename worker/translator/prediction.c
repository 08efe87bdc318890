/* prediction.c - where a step of a trace is likely to go on. */
#include "worker/translator/path.h"

#include "worker/translator/assembler.h"

/* A branch that leaves its trace more often than this ends a segment. Otherwise leaving costs a
 * counter and a jump, and staying costs nothing. */
#define RARE_PERCENT 10

#define CERTAIN 100
#define FAILURE_SLOTS 4093

/* By address. Sharing a slot only costs a guess. */
static bool has_failed[FAILURE_SLOTS];

void prediction_failed(u64 address)
{
    has_failed[address % FAILURE_SLOTS] = true;
}

bool may_guess(const Step *step)
{
    return region_is_library(step->region) && !has_failed[step_last(step)->address % FAILURE_SLOTS];
}

/* Hooks must see a jump that leaves their function for another stack frame. */
void predict_target(Step *step)
{
    const Instruction *last = step_last(step);
    u64 target;

    if (!(last->shape.traits & IS_RIP_RELATIVE) || !may_guess(step) ||
        step_traits(step) & SWITCHES_STACK || !fits_32(instruction_operand(last)) ||
        !take(target, instruction_operand(last)) || !target || !fits_32(target))
        return;

    step->target = target;
    step->is_guess = true;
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

static int predict_branch(const Thread *thread, const Fragment *block, Step *step)
{
    u64 target = instruction_target(step_last(step)), next = step_end(step);
    if (!leads_to(block, 0, target) || !leads_to(block, 1, next))
        return 0;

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

    bool is_loop = target == step_start(&draft.steps[0]);
    step->likely = taken > passed || (taken == passed && is_loop) ? target : next;

    u64 departures = MIN(MIN(taken, passed), executions / 2);
    step->ends_segment = departures * CERTAIN > executions * RARE_PERCENT;
    return executions ? CERTAIN - (int)(departures * CERTAIN / executions) : 0;
}

int predict(const Thread *thread, const Fragment *block, Step *step)
{
    Operation operation = step_last(step)->shape.operation;
    if (operation == OP_INDIRECT_JUMP || operation == OP_INDIRECT_CALL)
        predict_target(step);

    switch (operation) {
    case OP_PLAIN:
        step->likely = step_end(step);
        step->ends_segment = false;
        break;
    case OP_JUMP:
    case OP_INDIRECT_JUMP:
        step->likely = step->target;
        step->ends_segment = !step->target;
        break;
    case OP_BRANCH:
        return predict_branch(thread, block, step);
    case OP_CALL:
    case OP_INDIRECT_CALL:
        if (region_is_library(step->region))
            step->likely = step_end(step);
        break;
    default:
        break;
    }
    return step->likely ? CERTAIN : 0;
}
