/* marks.h - from an address in the code cache back to the program's own state.
 *
 * A mark covers instructions that were copied as they are. Before each of them, and after the
 * last, every register is the program's. What lies between marks is the translator's own glue.
 */
#pragma once

#include "worker/translator/thread.h"

#define NOTHING_SPILLED 0xff

typedef struct {
    u32 code;
    u32 piece;
    u16 length;
    u16 offset; /* In the piece, in bytes and in instructions. */
    u8 index;
    u8 spilled;          /* The register that the glue after it keeps in the first spill. */
    bool has_call : 1;   /* That glue pushes a return address, and then calls. */
    bool is_counted : 1; /* The counter for this piece came before it. */
    u8 companions; /* The pieces that share that counter: later ones if counted, else earlier. */
} Mark;

/* These need the lock. */
void marks_start(void);
void marks_clear(void);
bool marks_are_full(void);
Mark *mark_new(Mark mark);

/* These are for a thread that is in the code cache. */
bool is_program_state(u64 code);

/* Sets the thread's pc, registers and count to what they were before the instruction that it was
 * interrupted at, or that the glue there belongs to. */
void marks_recover(Thread *thread);
