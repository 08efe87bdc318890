/* marks.c - keep marks in the order of their code, and undo what a signal cut short. */
#include "worker/translator/marks.h"

#include "worker/translator/assembler.h"
#include "worker/translator/counters.h"
#include "worker/translator/zydis.h"

#define MAX_MARKS (8 * MB)
#define HEADROOM (4 * KB)

typedef struct {
    Mark *marks;
    _Atomic u32 count;
} MarkList;

static MarkList of_blocks, of_traces;

static MarkList *list_for(u64 code)
{
    return code < TRACE_CODE ? &of_blocks : &of_traces;
}

void marks_start(void)
{
    of_blocks.marks = reserve(MAX_MARKS * sizeof(Mark));
    of_traces.marks = reserve(MAX_MARKS * sizeof(Mark));
}

void marks_clear(void)
{
    of_blocks.count = of_traces.count = 0;
}

bool marks_are_full(void)
{
    return MAX(of_blocks.count, of_traces.count) > MAX_MARKS - HEADROOM;
}

Mark *mark_new(Mark mark)
{
    MarkList *list = list_for(mark.code);
    u32 index = atomic_load_explicit(&list->count, memory_order_relaxed);

    list->marks[index] = mark;
    atomic_store_explicit(&list->count, index + 1, memory_order_release);
    return &list->marks[index];
}

/* The last that starts at or before the address. */
static const Mark *mark_before(u64 code)
{
    const MarkList *list = list_for(code);
    u32 low = 0, high = list->count;

    while (low < high) {
        u32 middle = (low + high) / 2;
        if (list->marks[middle].code <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &list->marks[low - 1] : NULL;
}

bool is_program_state(u64 code)
{
    const Mark *mark = mark_before(code);
    return mark && code <= mark->code + mark->length;
}

void marks_recover(Thread *thread)
{
    u64 code = thread->interrupted_at;
    const Mark *mark = mark_before(code);
    if (!mark)
        refuse("the translator lost its place in translated code");

    u64 length = MIN(code - mark->code, mark->length);
    if (code > mark->code + mark->length) {
        if (mark->spilled != NOTHING_SPILLED)
            thread->registers[mark->spilled] = cells_of(thread)->spills[0];

        const u8 *instruction = (u8 *)code;
        while (*instruction == PADDING)
            instruction++;
        if (mark->has_call && *instruction == OPCODE_CALL)
            thread->registers[RSP] += 8;
    }

    if (mark->is_counted)
        count_pieces(thread, (Pieces){ mark->piece, -1 - mark->companions });
    else
        count_pieces(thread, (Pieces){ mark->piece - mark->companions, mark->companions });
    count_part(thread, mark->piece, mark->index + zydis_count((u8 *)(u64)mark->code, length));

    thread->pc = piece_at(mark->piece)->address + mark->offset + length;
}
