/* path.h - choose the instructions for a translation. All of it needs the lock. */
#pragma once

#include "worker/translator/cache.h"
#include "worker/translator/decode.h"

#define MAX_BLOCK_INSTRUCTIONS 64
#define MAX_TRACE_INSTRUCTIONS 400
#define MAX_STEPS 48

/* A basic block. */
typedef struct Step {
    const Region *region;
    const Instruction *instructions;
    int count;

    u64 target;        /* Of the jump, call or return that ends it, if that is known or guessed. */
    u64 likely;        /* Where it probably goes on, or 0. */
    bool is_guess;     /* The target must be checked. */
    bool ends_segment; /* The steps of a segment share one counter. */
    bool is_called;    /* A library's stub, which the step before calls, and which jumps on. */

    /* In an inlined function: its call, and the bytes pushed since, up to this step's end. */
    const struct Step *call;
    int frame_size;
} Step;

typedef struct {
    bool is_trace;
    bool is_checked;  /* It must compare its bytes before it runs. */
    bool can_promote; /* For a block. */
    Step steps[MAX_STEPS];
    int step_count, instruction_count;
} Path;

/* Each returns NULL if it cannot, else a path that lasts until the next is made. */
const Path *path_of_block(u64 address);
const Path *path_of_trace(const Thread *thread, Fragment *head);

/* Why there is no block at an address: OP_INVALID, OP_CUT_OFF or OP_UNSUPPORTED. */
Instruction path_obstacle(u64 address);

/* As opposed to one that pops arguments, or that no call is waiting for. */
bool ends_in_plain_return(const Step *step);

/* Whether it does next to nothing but jump indirectly, as in a procedure linkage table. */
bool is_stub(const Step *step);

/* No later trace guesses where the instruction at this address goes. */
void prediction_failed(u64 address);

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

/* Those that any of its instructions has. */
static inline u8 step_traits(const Step *step)
{
    u8 traits = 0;
    for (int i = 0; i < step->count; i++)
        traits |= step->instructions[i].shape.traits;
    return traits;
}

/* The rest is for path.c, prediction.c and trace.c among themselves. */

extern Path draft; /* The one being made. */

/* Adds a step to a trace, or returns NULL. Only libraries' code may share one. */
Step *path_extend(u64 address);
void path_cut_after(const Step *step);

/* Says where the step goes on, from how its block has run. Returns how surely, in percent. */
int predict(const Thread *thread, const Fragment *block, Step *step);

/* Sets the target of a transfer through a variable to what that holds now. */
void predict_target(Step *step);

bool may_guess(const Step *step);
