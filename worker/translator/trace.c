/* trace.c - string hot blocks into a trace, through the short functions that they call. */
#include "worker/translator/path.h"

#include "worker/translator/assembler.h"

/* Each increment of a counter waits for the last, so short loops share one among several turns. */
#define UNROLL_INSTRUCTIONS 24

/* Another trace this short is copied, which spares a jump and a counter. */
#define JOIN_INSTRUCTIONS 16

/* A function is inlined if its likeliest way to a return is this short and this likely. */
#define INLINE_INSTRUCTIONS 40
#define INLINE_PERCENT 70

#define MAX_FRAME_SIZE (64 * KB)

/* What is left for an inlined function, and for those that it calls. */
typedef struct {
    const Thread *thread;
    int limit;  /* On the trace's instructions. */
    int chance; /* Of getting this far, in percent. */
} Budget;

static Step *follow_call(Budget *budget, Step *call);

/* A target that was guessed has so far been reached indirectly. */
static Fragment *block_after(const Step *step, u64 address, Arrival arrival)
{
    Fragment *block = address ? cache_find(address, arrival) : NULL;
    return !block && step->is_guess ? cache_find(address, BY_INDIRECT) : block;
}

/* For push, pop, and adding a constant. Any other move counts as more than a frame may hold. */
static long stack_growth(const Instruction *instruction)
{
    const u8 push = 0x50, pop = 0x58, add = 0xc4, subtract = 0xec;
    const u8 *bytes = instruction->bytes, opcode = bytes[bytes[0] == 0x41];

    if (!(instruction->shape.traits & MOVES_STACK) || instruction->shape.operation != OP_PLAIN)
        return 0;
    if ((opcode & ~7) == push)
        return 8;
    if ((opcode & ~7) == pop && bytes[0] != pop + RSP)
        return -8;
    if (bytes[0] != WIDE || (bytes[1] != 0x81 && bytes[1] != 0x83) ||
        (bytes[2] != add && bytes[2] != subtract))
        return MAX_FRAME_SIZE;

    long amount = bytes[1] == 0x83 ? (int8_t)bytes[3] : read_32(bytes + 3);
    return bytes[2] == subtract ? amount : -amount;
}

/* Fails if it loses track of the return address, or if that is ever popped. */
static bool place_in_frame(Step *step, const Step *call, long size)
{
    for (int i = 0; i < step->count; i++) {
        size += stack_growth(&step->instructions[i]);
        if (size < 0 || size >= MAX_FRAME_SIZE)
            return false;
    }

    step->call = call;
    step->frame_size = (int)size;
    return step->target != step_end(step) || step_last(step)->shape.operation != OP_CALL;
}

/* The return is a guess if anything since the call could have changed its address. */
static bool inline_return(Step *step)
{
    if (step->frame_size || !ends_in_plain_return(step))
        return false;

    step->target = step->likely = step_end(step->call);
    step->ends_segment = false;
    for (const Step *since = step->call + 1; since <= step; since++)
        step->is_guess |= since->ends_segment || step_traits(since) & STORES;
    return !step->is_guess || may_guess(step);
}

/* Returns the step that returns, or NULL. */
static Step *inline_function(Budget *budget, const Step *call, const Fragment *block)
{
    for (int frame_size = 0; block;) {
        Step *step = path_extend(block->address);
        if (!step || draft.instruction_count > budget->limit ||
            !place_in_frame(step, call, frame_size))
            return NULL;
        if (step_last(step)->shape.operation == OP_RETURN)
            return inline_return(step) ? step : NULL;

        budget->chance = budget->chance * predict(budget->thread, block, step) / 100;
        if (budget->chance < INLINE_PERCENT)
            return NULL;

        /* Only a side exit can make up for the call that was not made. */
        if (step_last(step)->shape.operation == OP_BRANCH)
            step->ends_segment = false;

        frame_size = step->frame_size;
        follow_call(budget, step);
        block = block_after(step, step->likely, BY_JUMP);
    }
    return NULL;
}

/* A call through the procedure linkage table becomes one call. */
static Step *add_stub(Step *call)
{
    Step *stub = path_extend(call->target);
    if (!stub)
        return call;

    predict_target(stub);
    stub->likely = call->likely;
    stub->is_called = true;
    call->ends_segment = false;
    return stub;
}

/* Adds what the step calls, as far as that pays. Returns the last step of the path. */
static Step *follow_call(Budget *budget, Step *call)
{
    Operation operation = step_last(call)->shape.operation;
    if ((operation != OP_CALL && operation != OP_INDIRECT_CALL) || !call->likely || !call->target ||
        call->target == step_end(call))
        return call;

    Fragment *callee = block_after(call, call->target, BY_CALL);
    if (callee && !callee->resists_inlining && fits_32(step_end(call))) {
        Budget rest = *budget;
        Step *last = inline_function(&rest, call, callee);
        if (last) {
            *budget = rest;
            call->ends_segment = false;
            return last;
        }

        callee->resists_inlining = !call->call && draft.step_count < MAX_STEPS;
        path_cut_after(call);
    }
    return callee && callee->is_stub ? add_stub(call) : call;
}

static bool is_on_path(u64 address)
{
    for (int i = 0; i < draft.step_count; i++) {
        if (step_start(&draft.steps[i]) == address)
            return true;
    }
    return false;
}

static bool is_one_segment(void)
{
    for (int i = 0; i < draft.step_count; i++) {
        if (draft.steps[i].ends_segment)
            return false;
    }
    return true;
}

/* The block to go on with, or NULL to end the trace. */
static Fragment *next_block(const Fragment *head, const Step *step, bool *is_unrolling)
{
    Fragment *block = block_after(step, step->likely, BY_JUMP);
    if (!block)
        return NULL;

    if (block == head) {
        *is_unrolling = draft.instruction_count < UNROLL_INSTRUCTIONS && is_one_segment();
        return *is_unrolling ? block : NULL;
    }
    if (is_on_path(block->address) && !*is_unrolling)
        return NULL;
    if (block->entry != block->block)
        return block->is_short_trace ? block : NULL;

    /* Its count came mostly from this path, and should not make it a head at once. */
    block->patience = MAX(block->patience, 1);
    return block;
}

const Path *path_of_trace(const Thread *thread, Fragment *head)
{
    draft.step_count = draft.instruction_count = 0;
    draft.is_trace = true;
    draft.is_checked = false;

    Step *last = NULL, *step;
    bool is_unrolling = false;

    for (const Fragment *block = head; block && (step = path_extend(block->address));) {
        predict(thread, block, step);
        last = follow_call(&(Budget){ thread, draft.instruction_count + INLINE_INSTRUCTIONS, 100 },
                           step);
        block = next_block(head, step, &is_unrolling);
    }
    if (!last)
        return NULL;

    last->ends_segment = true;
    head->is_short_trace =
        draft.instruction_count <= JOIN_INSTRUCTIONS && last->likely != head->address;
    return &draft;
}
