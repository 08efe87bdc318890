/* path.h - choose the instructions for a translation. All of it needs the lock. */
#pragma once

#include "worker/translator/cache.h"
#include "worker/translator/decode.h"

#define MAX_BLOCK_INSTRUCTIONS 64
#define MAX_STEPS 48

/* A basic block. */
typedef struct {
    const Instruction *instructions;
    int count;
    u64 likely;        /* Where it probably goes on, or 0. The next step, if any, starts there. */
    bool ends_segment; /* The steps of a segment share one counter. */
    bool is_called;    /* A library's stub, which the step before calls, and which jumps on. */
} Step;

typedef struct {
    const Region *region;
    bool is_trace;
    bool is_checked;  /* It must compare its bytes before it runs. */
    bool can_promote; /* For a block. */
    Step steps[MAX_STEPS];
    int step_count;
} Path;

/* Each returns NULL if it cannot, else a path that lasts until the next is made. */
const Path *path_of_block(u64 address);
const Path *path_of_trace(const Thread *thread, const Fragment *head);

/* Why there is no block at an address: OP_INVALID, OP_CUT_OFF or OP_UNSUPPORTED. */
Instruction path_obstacle(u64 address);

/* As opposed to one that pops arguments, or that no call is waiting for. */
bool ends_in_plain_return(const Step *step);

static inline const Instruction *step_last(const Step *step)
{
    return &step->instructions[step->count - 1];
}

static inline u64 step_start(const Step *step)
{
    return step->instructions[0].address;
}

static inline u64 step_end(const Step *step)
{
    return instruction_end(step_last(step));
}
