/* emit.h - write translations into the code cache. All of it needs the lock. */
#pragma once

#include "worker/translator/assembler.h"
#include "worker/translator/flags.h"
#include "worker/translator/marks.h"
#include "worker/translator/path.h"

void emit_start(void);
bool emit_is_full(void);

/* Starts an empty cache. */
void emit_routines(void);

int emit_arrival_size(Arrival arrival);

/* Each sets the fragment's entry. */
void emit_block(Fragment *fragment, const Path *path);
void emit_trace(Fragment *fragment, const Path *path);

/* Gives a side exit its counter and its link, when it is first taken. */
void emit_side_exit(u32 exit);

/* The rest is for emit.c, transfers.c, linkage.c and tally.c among themselves. */

typedef struct {
    Code code;
    const Path *path;
    Fragment *fragment;

    const Step *step;
    u32 piece;          /* The step's. */
    int earlier, later; /* Steps of its segment before and after it. */
    bool is_counted;    /* The segment's counter is written. */
    Mark *mark;         /* The newest. */

    /* Indirect calls, whose second half follows the translation. */
    u8 *calls[MAX_STEPS];
    int call_count;
} Emitter;

/* emit.c */
void emit_segment_counter(Emitter *emitter, Flags live, int dead_register);

/* transfers.c */
void emit_transfer(Emitter *emitter);
u32 emit_jump_link(Code *code, u64 address);
void emit_call_link(Code *code, u64 address);
void emit_go_on(Emitter *emitter, u64 address);
void emit_log(Emitter *emitter, const Instruction *instruction);

/* linkage.c */
void emit_guess_check(Emitter *emitter, const Instruction *instruction);
void emit_call(Emitter *emitter, const Instruction *instruction);
void emit_indirect_call(Emitter *emitter, const Instruction *instruction);
void emit_indirect_jump(Emitter *emitter, const Instruction *instruction);
void emit_return(Emitter *emitter, const Instruction *instruction);
void emit_call_halves(Emitter *emitter);
void emit_table_jump(Code *code);

/* For a side exit from an inlined function, whose return will be a real one. */
void emit_late_call(Code *code, const Exit *frame);

/* tally.c */
typedef struct {
    const Instruction *before; /* NULL to leave it to the return. */
    Flags live;
} CounterPlace;

CounterPlace place_counter(const Step *first, const Step *last);
void emit_counter(Code *code, u32 counter, Flags live, int dead_register);
void emit_block_prologue(Emitter *emitter);
