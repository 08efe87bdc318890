/* linkage.c - translate calls, returns and indirect jumps.
 *
 * The stack holds the program's own return addresses. Calls and returns are still real ones, so
 * that the processor predicts them: the address in the code cache goes to the return stack, and
 * the code after the call checks that the return was meant for it.
 *
 * An inlined call only pushes its return address. Control may go anywhere from a check that fails,
 * even to code that needs the flags, so checks do without them.
 */
#include "worker/translator/emit.h"

#include "worker/translator/world.h"

static void put_push(Code *code, u64 value)
{
    put(code, 0x68);
    put_32(code, value);

    if (!fits_32(value)) {
        put(code, 0xc7, 0x44, 0x24, 4); /* mov dword [rsp + 4], … */
        put_32(code, value >> 32);
    }
}

/* Changes RCX. Unless `rex` is WIDE, only its lower half is compared. */
static void put_jump_unless_rcx_is(Code *code, u8 rex, u32 value, u64 elsewhere)
{
    if (rex)
        put(code, rex);
    put(code, OPCODE_LEA, 0x89); /* lea rcx, [rcx - …] */
    put_32(code, -value);
    put(code, OPCODE_JRCXZ, PATCH_SIZE);
    put_jump(code, elsewhere);
}

/* A return comes with RCX spilled. */
static void put_return_check(Code *code, u64 address)
{
    put(code, 0x59); /* pop rcx */
    put_jump_unless_rcx_is(code, fits_32(address) ? WIDE : 0, address, routines.wrong_return);

    if (!fits_32(address)) {
        put(code, OPCODE_LOAD, 0x4c, 0x24, -4); /* mov ecx, [rsp - 4] */
        put_jump_unless_rcx_is(code, 0, address >> 32, routines.wrong_return);
    }
    put_cell_load(code, RCX, SPILL);
}

static void emit_after_call(Emitter *emitter, u64 address)
{
    put_return_check(&emitter->code, address);
    emit_go_on(emitter, address);
}

void emit_guess_check(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;

    emitter->mark->spilled = RCX;
    put_cell_store(code, SPILL, RCX);

    u32 missed = exit_new((Exit){
        .address = instruction->address,
        .site = here(code),
        .kind = EXIT_MISSED,
        .fragment = emitter->fragment - fragments,
    });

    if (instruction->shape.operation == OP_RETURN) {
        put(code, WIDE, OPCODE_LOAD, 0x0c, 0x24); /* mov rcx, [rsp] */
    } else {
        put(code, WIDE, OPCODE_LOAD, 0x0d); /* mov rcx, [rip + …] */
        put_displacement_to(code, instruction_operand(instruction));
    }
    put_jump_unless_rcx_is(code, WIDE, emitter->step->target, exit_stub(missed));
    put_cell_load(code, RCX, SPILL);
}

/* The call writes to the translator's stack, since what lies below the program's is in use. */
void emit_late_call(Code *code, const Exit *frame)
{
    put_cell_store(code, SPILL, RSP);
    put(code, 0x65, WIDE, OPCODE_LOAD, 0x24, 0x25); /* mov rsp, gs:[stack] */
    put_32(code, THREAD_STACK - THREAD_SPAN);
    put(code, OPCODE_CALL, 0, 0, 0, 0);

    u8 *after_call = code->next;
    put_return_check(code, frame->address);
    emit_jump_link(code, frame->address);

    put_displacement_to(&(Code){ after_call - 4 }, here(code));
    put_cell_load(code, RSP, SPILL);
    put(code, 0x65, 0x67, WIDE, 0xc7, 0x84, 0x24); /* mov qword gs:[esp + …], … */
    put_32(code, frame->site);
    put_32(code, (u64)after_call);
}

void emit_call(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    u64 next = instruction_end(instruction), target = emitter->step->target;

    put_push(code, next);
    if (target == next) /* It only wants to know where it is. */
        emit_go_on(emitter, next);
    if (target == next || !emitter->step->ends_segment)
        return;

    emitter->mark->has_call = true;
    emit_call_link(code, target);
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

void emit_indirect_call(Emitter *emitter, const Instruction *instruction)
{
    if (emitter->step->target) {
        emit_call(emitter, instruction);
        return;
    }

    emit_load_target(emitter, instruction);
    emit_log(emitter, instruction);
    put_push(&emitter->code, instruction_end(instruction));
    emitter->mark->has_call = true;
    emit_call_to_target(emitter, instruction_end(instruction));
}

/* It may leave a hooked function, as longjmp and exceptions do. */
static void emit_escape(Emitter *emitter)
{
    const Step *step = emitter->step;
    bool may_escape =
        step_last(step)->shape.operation == OP_RETURN || step_traits(step) & SWITCHES_STACK;

    if (may_escape && wants_hooks())
        put_jump(&emitter->code, routines.unknown_target);
    else
        emit_table_jump(&emitter->code);
}

void emit_indirect_jump(Emitter *emitter, const Instruction *instruction)
{
    const Step *step = emitter->step;

    if (step->target && step->is_called) {
        emit_call_link(&emitter->code, step->target);
        emit_after_call(emitter, step->likely);
        return;
    }
    if (step->target) {
        emit_go_on(emitter, step->target);
        return;
    }

    emit_load_target(emitter, instruction);
    emit_log(emitter, instruction);

    if (step->is_called)
        emit_call_to_target(emitter, step->likely);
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

void emit_return(Emitter *emitter, const Instruction *instruction)
{
    Code *code = &emitter->code;
    const u8 *end = instruction->bytes + instruction->shape.length;

    if (emitter->step->call) {
        put_add_quietly(code, RSP, 8);
        emit_go_on(emitter, emitter->step->target);
        return;
    }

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
