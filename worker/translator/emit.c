/* emit.c - lay out a translation, and copy the instructions that need next to no change. */
#include "worker/translator/emit.h"

#include "worker/translator/hooks.h"
#include "worker/translator/world.h"

#define HEADROOM (128 * KB)
#define LOOP_ALIGNMENT 32

Routines routines;

static Code blocks, traces;

/* The first pages of each area stay small, for programs that end before they need more. Only code
 * gets huge ones: many virtual machines hand free ones back, and a fresh one then takes 2 ms. */
#define FIRST_BLOCK (BLOCK_CODE + HUGE_PAGE - 256 * KB)
#define FIRST_TRACE (TRACE_CODE + HUGE_PAGE - 64 * KB)

void emit_start(void)
{
    if (!reserve_at(BLOCK_CODE, CODE_END - BLOCK_CODE, PROT_READ | PROT_WRITE | PROT_EXEC))
        refuse("the translator could not get executable memory");

    for (const u64 *area = (u64[]){ BLOCK_CODE, STUB_CODE, TRACE_CODE, CODE_END };
         *area != CODE_END; area++)
        sys(SYS_madvise, area[0] + HUGE_PAGE, area[1] - area[0] - HUGE_PAGE, MADV_HUGEPAGE);
}

bool emit_is_full(void)
{
    return here(&blocks) > STUB_CODE - HEADROOM || here(&traces) > CODE_END - HEADROOM;
}

void emit_routines(void)
{
    blocks.next = (u8 *)FIRST_BLOCK;
    traces.next = (u8 *)FIRST_TRACE;

    /* First, so that it never moves: the table of targets keeps its address. */
    routines.unknown_target = here(&blocks);
    put_cell_store(&blocks, CELL(target), RAX);
    put_cell_load(&blocks, RAX, SPILL);
    put_jump(&blocks, exit_stub(EXIT_INDIRECT));

    routines.hooked_return = here(&blocks);
    put_cell_load(&blocks, RCX, SPILL);
    put_cell_store(&blocks, SPILL, RAX);
    put(&blocks, 0x58); /* pop rax */
    put_jump(&blocks, routines.unknown_target);

    routines.unknown_return = here(&blocks);
    put(&blocks, 0x59); /* pop rcx */

    routines.wrong_return = here(&blocks);
    put_cell_load(&blocks, RCX, SPILL);
    put_cell_store(&blocks, SPILL, RAX);
    put(&blocks, WIDE, OPCODE_LOAD, 0x44, 0x24, -8); /* mov rax, [rsp - 8] */
    emit_table_jump(&blocks);
}

static void put_arrival(Code *code, Arrival arrival)
{
    if (arrival == BY_CALL)
        put_keep_return(code);
    else if (arrival == BY_INDIRECT)
        put_cell_load(code, RAX, SPILL);
}

int emit_arrival_size(Arrival arrival)
{
    u8 bytes[MAX_INSTRUCTION_LENGTH];
    Code code = { bytes };

    put_arrival(&code, arrival);
    return code.next - bytes;
}

static void emit_entry(Emitter *emitter)
{
    const Fragment *fragment = emitter->fragment;
    Exit exit = {
        .address = fragment->address,
        .kind = EXIT_HOOK,
        .hooks = hooks_at(emitter->path->steps->region, fragment->address),
        .fragment = fragment - fragments,
    };

    put_arrival(&emitter->code, fragment->arrival);
    if (exit.hooks)
        put_jump(&emitter->code, exit_stub(exit_new(exit)));
}

static void open_mark(Emitter *emitter, int index)
{
    const Step *step = emitter->step;
    u64 address = index < step->count ? step->instructions[index].address : step_end(step);

    emitter->mark = mark_new((Mark){
        .code = here(&emitter->code),
        .piece = emitter->piece,
        .offset = address - step_start(step),
        .index = index,
        .spilled = NOTHING_SPILLED,
        .is_counted = emitter->is_counted,
        .companions = emitter->is_counted ? emitter->later : emitter->earlier,
    });
}

/* Returns where the copy starts. */
static u8 *copy(Code *code, const Instruction *instruction)
{
    u8 *start = code->next;

    __builtin_memcpy(start, instruction->bytes, sizeof instruction->bytes);
    code->next += instruction->shape.length;
    return start;
}

/* Addresses an operand that is too far from the cache through a register. */
static void copy_with_far_operand(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    int spare = instruction->shape.spare;

    emitter->mark->spilled = spare;
    put_cell_store(code, SPILL, spare);
    put_load_constant(code, spare, instruction_operand(instruction));

    Code modrm = { copy(code, instruction) + instruction->shape.modrm_offset };
    put(&modrm, 0x80 | (*modrm.next & 0x38) | (spare & 7));
    put_32(&modrm, 0);

    put_cell_load(code, spare, SPILL);
}

static void emit_plain(Emitter *emitter, int index)
{
    const Instruction *instruction = &emitter->step->instructions[index];
    Code *code = &emitter->code;

    if (instruction->shape.traits & IS_RIP_RELATIVE) {
        u64 distance = instruction_operand(instruction) - here(code) - instruction->shape.length;
        if (!fits_32(distance)) {
            copy_with_far_operand(emitter, instruction);
            open_mark(emitter, index + 1);
            return;
        }
        put_32(&(Code){ copy(code, instruction) + instruction->shape.modrm_offset + 1 }, distance);
    } else {
        copy(code, instruction);
    }
    emitter->mark->length += instruction->shape.length;
}

void emit_segment_counter(Emitter *emitter, Flags live, int dead_register)
{
    Pieces segment = { emitter->piece - emitter->earlier, emitter->earlier + 1 + emitter->later };

    emit_counter(&emitter->code, counter_new(segment), live, dead_register);
    emitter->is_counted = true;
}

static void emit_step(Emitter *emitter, CounterPlace place)
{
    const Step *step = emitter->step;

    for (int i = 0; i < step->count; i++) {
        const Instruction *instruction = &step->instructions[i];
        bool has_counter = place.before && instruction == place.before;

        if (has_counter)
            emit_segment_counter(emitter, place.live, instruction->shape.overwritten);
        if (i == 0 || has_counter)
            open_mark(emitter, i);
        if (instruction->shape.operation <= OP_TRAP)
            emit_plain(emitter, i);
    }
    emit_transfer(emitter);
}

static u32 add_pieces(const Path *path)
{
    u32 last = 0;

    for (const Step *step = path->steps; step < path->steps + path->step_count; step++)
        last = piece_new((Piece){ step_start(step), step->count, step->region->source });
    return last + 1 - path->step_count;
}

void emit_block(Fragment *fragment, const Path *path)
{
    Emitter emitter;
    emitter.code = blocks;
    emitter.path = path;
    emitter.fragment = fragment;
    emitter.step = path->steps;
    emitter.piece = add_pieces(path);
    emitter.earlier = emitter.later = emitter.call_count = 0;
    emitter.is_counted = true;

    fragment->entry = fragment->block = here(&blocks);

    /* The profile's counters stand still outside a measured function, so heat needs its own. */
    u32 heated = is_measuring() ? piece_new((Piece){ 0 }) : emitter.piece;
    fragment->counter = counter_new((Pieces){ heated, 1 });

    emit_entry(&emitter);
    emit_block_prologue(&emitter);
    emit_step(&emitter, (CounterPlace){ 0 });
    emit_call_halves(&emitter);
    blocks = emitter.code;
}

/* Returns the step after the segment. */
static const Step *emit_segment(Emitter *emitter, const Step *first)
{
    const Step *last = first;
    while (!last->ends_segment)
        last++;

    CounterPlace place = place_counter(first, last);
    emitter->is_counted = false;

    for (const Step *step = first; step <= last; step++, emitter->piece++) {
        emitter->step = step;
        emitter->earlier = step - first;
        emitter->later = last - step;
        emit_step(emitter, place);
    }
    return last + 1;
}

void emit_trace(Fragment *fragment, const Path *path)
{
    const Step *end = path->steps + path->step_count;
    bool is_loop = end[-1].likely == fragment->address;
    if (is_loop)
        traces.next = (u8 *)ALIGN_UP((u64)traces.next, LOOP_ALIGNMENT);

    Emitter emitter = { traces, path, fragment, .piece = add_pieces(path) };
    fragment->entry = here(&traces);

    emit_entry(&emitter);
    for (const Step *step = path->steps; step < end;)
        step = emit_segment(&emitter, step);
    emit_call_halves(&emitter);
    traces = emitter.code;
}

void emit_side_exit(u32 exit)
{
    Exit *side = &exits[exit];
    if (side->is_built)
        return;

    u32 branch = side->pieces.first + MAX(side->pieces.count, 0) - 1;
    const Region *region = region_at(piece_at(branch)->address);
    Flags live = region && region->protection & PROT_EXEC && region_is_library(region)
                     ? flags_live_at(side->address, region->start, region->end)
                     : ALL_FLAGS;

    u32 start = here(&traces);
    emit_counter(&traces, counter_new(side->pieces), live, NO_REGISTER);
    for (int frame = side->frames; frame > 0; frame--)
        emit_late_call(&traces, side + frame);
    emit_jump_link(&traces, side->address);

    side->is_built = true;
    link_aim(exit, start);
}
