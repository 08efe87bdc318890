/* transfers.c - translate the instruction that ends a block.
 *
 * The stack holds the program's own return addresses. Calls and returns are still real ones, so
 * that the processor predicts them: the address in the code cache goes to the return stack, and
 * the code after the call checks that the return was meant for it.
 */
#include "worker/translator/emit.h"

#include "worker/translator/calls.h"
#include "worker/translator/world.h"

/* Keeps the part that will be patched within one cache line. `before` bytes come ahead of it. */
static void pad_for_patching(Code *code, int before)
{
    while ((here(code) + before) % CACHE_LINE > CACHE_LINE - PATCH_SIZE)
        put(code, PADDING);
}

/* Writes the displacement of a link whose opcode is written. */
static u32 finish_link(Code *code, ExitKind kind, u64 address)
{
    u32 exit = exit_new((Exit){ .address = address, .site = here(code) + 4, .kind = kind });
    put_displacement_to(code, exit_stub(exit));

    Fragment *target = cache_find(address, kind == LINK_CALL ? BY_CALL : BY_JUMP);
    if (target)
        link_to(exit, target);
    return exit;
}

u32 emit_jump_link(Code *code, u64 address)
{
    pad_for_patching(code, 0);
    put(code, OPCODE_JUMP);
    return finish_link(code, LINK_JUMP, address);
}

static void put_branch_opcode(Code *code, int condition)
{
    pad_for_patching(code, 1);
    put(code, 0x0f, 0x80 | condition);
}

static bool is_last_step(const Emitter *emitter)
{
    return emitter->step == &emitter->path->steps[emitter->path->step_count - 1];
}

/* A block that never leaves the code cache would fill the log. */
static void log_transfer(Emitter *emitter, const Instruction *instruction)
{
    if (world->settings.wants_calls && emitter->path->can_promote)
        emit_event(&emitter->code, instruction);
}

static void go_on(Emitter *emitter, u64 address)
{
    if (is_last_step(emitter))
        emit_jump_link(&emitter->code, address);
}

static void emit_side_branch(Emitter *emitter, u64 address)
{
    Pieces ran = { emitter->piece - emitter->earlier, emitter->earlier + 1 };
    Pieces skipped = { emitter->piece + 1, -emitter->later };

    u32 exit = exit_new((Exit){
        .address = address,
        .site = here(&emitter->code) + 4,
        .kind = LINK_SIDE,
        .pieces = emitter->is_counted ? skipped : ran,
    });
    put_displacement_to(&emitter->code, exit_stub(exit));
}

static void emit_branch(Emitter *emitter, const Instruction *instruction)
{
    const Step *step = emitter->step;
    int opcode_offset = instruction->shape.length - (instruction->shape.traits & IS_SHORT ? 2 : 5);
    int condition = instruction->bytes[opcode_offset] & 0xf;
    u64 taken = instruction_target(instruction), passed = instruction_end(instruction);

    /* Within a trace the likely way falls through. At its end it spares the second jump. */
    if (step->likely == (is_last_step(emitter) ? passed : taken)) {
        condition ^= 1;
        passed = taken;
        taken = instruction_end(instruction);
    }

    put_branch_opcode(&emitter->code, condition);
    if (step->ends_segment) {
        u32 exit = finish_link(&emitter->code, LINK_BRANCH, taken);
        if (!emitter->path->is_trace)
            emitter->fragment->successors = exit;
    } else {
        emit_side_branch(emitter, taken);
    }
    go_on(emitter, passed);
}

static void emit_loop(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;

    for (int i = 0; i < instruction->shape.length; i++)
        put(code, instruction->bytes[i]);
    u8 *taken = code->next;

    emit_jump_link(code, instruction_end(instruction));
    land_short_jump(code, taken);
    emit_jump_link(code, instruction_target(instruction));
}

static void put_push(Code *code, u64 value)
{
    put(code, 0x68);
    put_32(code, value);

    if (!fits_32(value)) {
        put(code, 0xc7, 0x44, 0x24, 4); /* mov dword [rsp + 4], … */
        put_32(code, value >> 32);
    }
}

/* A return comes with RCX spilled. It may be meant for any other place, even one that needs the
 * flags, so the check must do without them. */
static void emit_after_call(Emitter *emitter, u64 address)
{
    Code *code = &emitter->code;

    put(code, 0x59); /* pop rcx */
    for (int half = 0; half < (fits_32(address) ? 1 : 2); half++) {
        if (half)
            put(code, OPCODE_LOAD, 0x4c, 0x24, -4); /* mov ecx, [rsp - 4] */
        if (fits_32(address))
            put(code, WIDE);
        put(code, OPCODE_LEA, 0x89); /* lea rcx, [rcx - …] */
        put_32(code, -(u32)(address >> 32 * half));

        put(code, OPCODE_JRCXZ, PATCH_SIZE);
        put_jump(code, routines.wrong_return);
    }

    put_cell_load(code, RCX, SPILL);
    go_on(emitter, address);
}

static void emit_call(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    u64 next = instruction_end(instruction), target = instruction_target(instruction);

    put_push(code, next);
    if (target == next) /* It only wants to know where it is. */
        go_on(emitter, next);
    if (target == next || !emitter->step->ends_segment)
        return;

    emitter->mark->has_call = true;
    pad_for_patching(code, 0);
    put(code, OPCODE_CALL);
    finish_link(code, LINK_CALL, target);
    emit_after_call(emitter, next);
}

static void put_load_from_address(Code *code, u64 address)
{
    if (fits_32(address)) {
        put(code, WIDE, OPCODE_LOAD, 0x05); /* mov rax, [rip + …] */
        put_displacement_to(code, address);
    } else {
        put(code, WIDE, 0xa1); /* mov rax, [address] */
        put_bytes(code, &address, sizeof address);
    }
}

/* Turns `jmp operand` or `call operand` into `mov rax, operand`. */
static void emit_load_target(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    const u8 *bytes = instruction->bytes;
    int modrm = instruction->shape.modrm_offset;

    emitter->mark->spilled = RAX;
    put_cell_store(code, SPILL, RAX);

    if (instruction->shape.traits & IS_RIP_RELATIVE) {
        put_load_from_address(code, instruction_operand(instruction));
        return;
    }

    for (int i = 0; i < modrm - 1; i++) {
        if (bytes[i] == 0x64 || bytes[i] == 0x67) /* FS, and 32-bit addressing. */
            put(code, bytes[i]);
    }
    bool has_rex = modrm >= 2 && (bytes[modrm - 2] & 0xf0) == 0x40;
    u8 rex = WIDE | (has_rex ? bytes[modrm - 2] & 3 : 0), operand = bytes[modrm] & 0xc7;
    if (rex == WIDE && operand == 0xc0) /* RAX itself. */
        return;

    put(code, rex, OPCODE_LOAD, operand);
    for (int i = modrm + 1; i < instruction->shape.length; i++)
        put(code, bytes[i]);
}

void emit_table_jump(Code *code)
{
    if (has_targets) {
        put(code, TABLE_JUMP);
        put_32(code, TARGETS);
    } else {
        put_jump(code, routines.unknown_target);
    }
}

static void emit_call_to_target(Emitter *emitter, u64 return_address)
{
    put(&emitter->code, OPCODE_CALL, 0, 0, 0, 0);
    emitter->calls[emitter->call_count++] = emitter->code.next;
    emit_after_call(emitter, return_address);
}

static void emit_indirect_call(Emitter *emitter, const Instruction *instruction)
{
    emit_load_target(emitter, instruction);
    log_transfer(emitter, instruction);
    put_push(&emitter->code, instruction_end(instruction));
    emitter->mark->has_call = true;
    emit_call_to_target(emitter, instruction_end(instruction));
}

/* It may leave a hooked function, as longjmp and exceptions do. */
static void emit_escape(Emitter *emitter)
{
    const Step *step = emitter->step;
    bool may_escape = step_last(step)->shape.operation == OP_RETURN;

    for (int i = 0; i < step->count; i++)
        may_escape |= (step->instructions[i].shape.traits & SWITCHES_STACK) != 0;

    if (may_escape && wants_hooks())
        put_jump(&emitter->code, routines.unknown_target);
    else
        emit_table_jump(&emitter->code);
}

static void emit_indirect_jump(Emitter *emitter, const Instruction *instruction)
{
    emit_load_target(emitter, instruction);
    log_transfer(emitter, instruction);

    if (emitter->step->is_called)
        emit_call_to_target(emitter, step_end(emitter->step - 1));
    else
        emit_escape(emitter);
}

void emit_call_halves(Emitter *emitter)
{
    for (int i = 0; i < emitter->call_count; i++) {
        put_displacement_to(&(Code){ emitter->calls[i] - 4 }, here(&emitter->code));
        put_keep_return(&emitter->code);
        emit_table_jump(&emitter->code);
    }
}

static void emit_return(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    const u8 *end = instruction->bytes + instruction->shape.length;

    if (ends_in_plain_return(emitter->step)) {
        put(code, 0x65, 0x67, 0xff, 0x34, 0x24); /* push gs:[esp] */
        put_cell_store(code, SPILL, RCX);
        if (!emitter->is_counted)
            emit_segment_counter(emitter, ALL_FLAGS, RCX);
        put(code, 0xc3); /* ret */
        return;
    }

    put_cell_store(code, SPILL, RAX);
    put(code, 0x58); /* pop rax */
    if (pops_arguments(instruction))
        put_add_quietly(code, RSP, end[-2] | end[-1] << 8);
    emit_escape(emitter);
}

/* The register of rdrand and its like, with its size in bytes above it. */
static u8 operand_of(const Instruction *instruction)
{
    const u8 *bytes = instruction->bytes;
    int modrm = instruction->shape.modrm_offset;
    u8 rex = modrm >= 3 && (bytes[modrm - 3] & 0xf0) == 0x40 ? bytes[modrm - 3] : 0;
    int size = rex & 8 ? 8 : bytes[0] == 0x66 ? 2 : 4;

    return (bytes[modrm] & 7) | (rex & 1) << 3 | size << 4;
}

static void emit_emulation(Emitter *emitter, const Instruction *instruction)
{
    u32 exit = exit_new((Exit){
        .address = instruction_end(instruction),
        .kind = EXIT_EMULATE,
        .operation = instruction->shape.operation,
        .length = instruction->shape.length,
        .operand = operand_of(instruction),
        .pieces = { emitter->piece, 1 },
    });
    put_jump(&emitter->code, exit_stub(exit));
}

void emit_transfer(Emitter *emitter)
{
    const Instruction *last = step_last(emitter->step);

    switch (last->shape.operation) {
    case OP_PLAIN:
    case OP_TRAP:
        go_on(emitter, instruction_end(last));
        break;
    case OP_JUMP:
        log_transfer(emitter, last);
        go_on(emitter, instruction_target(last));
        break;
    case OP_BRANCH:
        emit_branch(emitter, last);
        break;
    case OP_LOOP:
        emit_loop(emitter, last);
        break;
    case OP_CALL:
        log_transfer(emitter, last);
        emit_call(emitter, last);
        break;
    case OP_INDIRECT_JUMP:
        emit_indirect_jump(emitter, last);
        break;
    case OP_INDIRECT_CALL:
        emit_indirect_call(emitter, last);
        break;
    case OP_RETURN:
        log_transfer(emitter, last);
        emit_return(emitter, last);
        break;
    default:
        emit_emulation(emitter, last);
    }
}
