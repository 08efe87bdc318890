/* flags.c - follow the code until it has read or written every flag. */
#include "worker/translator/flags.h"

#define LOOKAHEAD 32

Flags flags_live_before(const Instruction *instruction, Flags live_after)
{
    Shape shape = instruction->shape;

    if (shape.operation != OP_PLAIN && shape.operation != OP_JUMP && shape.operation != OP_CALL)
        return ALL_FLAGS;
    return (live_after & ~shape.flags_written) | shape.flags_read;
}

Flags flags_live_at(u64 address, u64 start, u64 end)
{
    Flags unknown = ALL_FLAGS, read = 0;

    for (int i = 0; i < LOOKAHEAD && unknown && address >= start && address < end; i++) {
        Instruction instruction;
        decode(&instruction, address, end);

        Shape shape = instruction.shape;
        read |= shape.flags_read & unknown;
        unknown &= ~(shape.flags_read | shape.flags_written);

        if (shape.operation == OP_PLAIN)
            address = instruction_end(&instruction);
        else if (shape.operation == OP_JUMP || shape.operation == OP_CALL)
            address = instruction_target(&instruction);
        else
            break;
    }
    return read | unknown;
}

Flags flags_live_before_end(const Step *step)
{
    const Instruction *last = step_last(step);
    u64 page = ALIGN_DOWN(last->address, PAGE);

    /* Only bytes whose change would drop the trace. */
    if (region_is_library(step->region))
        return flags_live_at(last->address, step->region->start, step->region->end);
    return flags_live_at(last->address, page, page + PAGE);
}
