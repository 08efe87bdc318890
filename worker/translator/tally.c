/* tally.c - the code that counts, placed where it disturbs the program least. */
#include "worker/translator/emit.h"

#include "worker/translator/world.h"

/* An increment keeps the carry; an addition to a lane does not. */
static bool can_change_flags(Flags live)
{
    return !(live & (has_running_total ? ALL_FLAGS : ALL_FLAGS & ~FLAG_CARRY));
}

/* As late as it can be, so that most side exits come before it. */
CounterPlace place_counter(const Step *first, const Step *last)
{
    const Instruction *start = first->instructions, *end = step_last(last);
    CounterPlace fallback = { end, ALL_FLAGS };
    Flags live = flags_live_before_end(last);

    for (const Instruction *instruction = end; instruction >= start; instruction--) {
        Shape shape = instruction->shape;
        if (instruction != end)
            live = flags_live_before(instruction, live);

        if (can_change_flags(live))
            return (CounterPlace){ instruction, live };
        if (shape.overwritten != NO_REGISTER && fallback.before->shape.overwritten == NO_REGISTER)
            fallback.before = instruction;
    }
    return ends_in_plain_return(last) && !last->call ? (CounterPlace){ 0 } : fallback;
}

static int32_t lane_of(u32 counter)
{
    return CELL(lanes) + 8 * (int32_t)(world->settings.wants_calls ? 0 : counter % LANES);
}

static void put_add(Code *code, int32_t cell, int amount)
{
    if (amount == 1) {
        put_cell_access(code, WIDE, 0xff, 0, cell, 0);
    } else if (amount == (int8_t)amount) {
        put_cell_access(code, WIDE, 0x83, 0, cell, 1);
        put(code, amount);
    } else {
        put_cell_access(code, WIDE, 0x81, 0, cell, 4);
        put_32(code, amount);
    }
}

/* Through a register, unless that is NO_REGISTER. */
static void put_add_through(Code *code, int reg, int32_t cell, int amount)
{
    if (reg == NO_REGISTER) {
        put_add(code, cell, amount);
        return;
    }
    put_cell_load(code, reg, cell);
    put_add_quietly(code, reg, amount);
    put_cell_store(code, cell, reg);
}

static void put_add_if_measuring(Code *code, int32_t cell)
{
    put_cell_store(code, CELL(spills[1]), RDX);
    put_cell_store(code, CELL(spills[2]), RSI);
    put_cell_load(code, RDX, cell);
    put_cell_load(code, RSI, CELL(is_measuring));
    put(code, WIDE, OPCODE_LEA, 0x14, 0x32); /* lea rdx, [rdx + rsi] */
    put_cell_store(code, cell, RDX);
    put_cell_load(code, RDX, CELL(spills[1]));
    put_cell_load(code, RSI, CELL(spills[2]));
}

static void put_count(Code *code, int reg, u32 counter)
{
    if (is_measuring() && world->settings.wants_profile)
        put_add_if_measuring(code, COUNTER_CELL(counter));
    else if (!has_running_total || world->settings.wants_profile)
        put_add_through(code, reg, COUNTER_CELL(counter), 1);

    if (has_running_total)
        put_add_through(code, reg, lane_of(counter), counter_weight(counter));
}

void emit_counter(Code *code, u32 counter, Flags live, int dead_register)
{
    if (can_change_flags(live)) {
        put_count(code, NO_REGISTER, counter);
    } else if (dead_register != NO_REGISTER) {
        put_count(code, dead_register, counter);
    } else {
        put_cell_store(code, SPILL, RCX);
        put_count(code, RCX, counter);
        put_cell_load(code, RCX, SPILL);
    }
}

static u32 stub_for(const Emitter *emitter, ExitKind kind, bool saved_flags)
{
    return exit_stub(exit_new((Exit){
        .address = emitter->fragment->address,
        .kind = kind,
        .saved_flags = saved_flags,
        .fragment = emitter->fragment - fragments,
    }));
}

/* Compares `size` bytes at R11 + offset: 1, 2 or 4. */
static void put_comparison(Code *code, int offset, const u8 *expected, int size)
{
    bool is_short = offset <= INT8_MAX;

    if (size == 2)
        put(code, 0x66);
    put(code, 0x41, size == 1 ? 0x80 : 0x81, is_short ? 0x7b : 0xbb);
    if (is_short)
        put(code, offset);
    else
        put_32(code, offset);
    for (int i = 0; i < size; i++)
        put(code, expected[i]);
}

/* Leaves R11 in the second spill if the bytes differ. */
static void put_check(Code *code, const Step *step, u32 stale)
{
    u8 bytes[MAX_BLOCK_INSTRUCTIONS * sizeof step->instructions->bytes];
    Code gathered = { bytes };
    for (const Instruction *next = step->instructions; next <= step_last(step); next++) {
        __builtin_memcpy(gathered.next, next->bytes, sizeof next->bytes);
        gathered.next += next->shape.length;
    }

    put_cell_store(code, CELL(spills[1]), R11);
    put_load_constant(code, R11, step_start(step));

    /* Aligned, since the program may have alignment checks on. */
    for (int offset = 0, length = gathered.next - bytes, size; offset < length; offset += size) {
        for (size = 4; offset + size > length || (step_start(step) + offset) % size;)
            size /= 2;
        put_comparison(code, offset, bytes + offset, size);
        put_branch(code, IF_NOT_EQUAL, stale);
    }
    put_cell_load(code, R11, CELL(spills[1]));
}

/* Most blocks run too seldom to repay a look beyond their end. */
static Flags live_at_start(const Step *step)
{
    Flags live = ALL_FLAGS;

    for (int i = step->count - 1; i >= 0; i--)
        live = flags_live_before(&step->instructions[i], live);
    return live;
}

void emit_block_prologue(Emitter *emitter)
{
    const Path *path = emitter->path;
    Code *code = &emitter->code;
    u32 counter = emitter->fragment->counter;

    Flags live = live_at_start(path->steps);
    bool saves_flags = path->is_checked ? live : !can_change_flags(live);

    if (saves_flags)
        put_save_flags(code);
    if (path->is_checked)
        put_check(code, path->steps, stub_for(emitter, EXIT_STALE, saves_flags));

    if (path->can_promote) {
        put_cell_access(code, 0, 0xfe, 0, COUNTER_CELL(counter), 0); /* inc byte */
        put_branch(code, IF_EQUAL, stub_for(emitter, EXIT_HOT, saves_flags));
    } else {
        put_add(code, COUNTER_CELL(counter), 1);
    }

    if (is_measuring())
        put_count(code, NO_REGISTER, counter_new((Pieces){ emitter->piece, 1 }));
    else if (has_running_total)
        put_add(code, lane_of(counter), counter_weight(counter));
    if (saves_flags)
        put_restore_flags(code);
}
