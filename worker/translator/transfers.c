/* transfers.c - translate the instruction that ends a block: here jumps and branches. */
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

void emit_call_link(Code *code, u64 address)
{
    pad_for_patching(code, 0);
    put(code, OPCODE_CALL);
    finish_link(code, LINK_CALL, address);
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
void emit_log(Emitter *emitter, const Instruction *instruction)
{
    if (world->settings.wants_calls && emitter->path->can_promote)
        emit_event(&emitter->code, instruction);
}

void emit_go_on(Emitter *emitter, u64 address)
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

    u32 height = 0;
    for (const Step *step = emitter->step; step->call; step = step->call, height += 8) {
        height += step->frame_size;
        exit_new((Exit){ .address = step_end(step->call), .site = height, .kind = INLINED_FRAME });
        exits[exit].frames++;
    }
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
    emit_go_on(emitter, passed);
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

    if (emitter->step->is_guess)
        emit_guess_check(emitter, last);

    switch (last->shape.operation) {
    case OP_PLAIN:
    case OP_TRAP:
        emit_go_on(emitter, instruction_end(last));
        break;
    case OP_JUMP:
        emit_log(emitter, last);
        emit_go_on(emitter, emitter->step->target);
        break;
    case OP_BRANCH:
        emit_branch(emitter, last);
        break;
    case OP_LOOP:
        emit_loop(emitter, last);
        break;
    case OP_CALL:
        emit_log(emitter, last);
        emit_call(emitter, last);
        break;
    case OP_INDIRECT_JUMP:
        emit_indirect_jump(emitter, last);
        break;
    case OP_INDIRECT_CALL:
        emit_indirect_call(emitter, last);
        break;
    case OP_RETURN:
        emit_log(emitter, last);
        emit_return(emitter, last);
        break;
    default:
        emit_emulation(emitter, last);
    }
}
