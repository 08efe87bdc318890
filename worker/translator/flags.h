/* flags.h - where the program does not need its flags, so that the translator's code may change
 * them. All of it needs the lock.
 */
#pragma once

#include "worker/translator/path.h"

Flags flags_live_before(const Instruction *instruction, Flags live_after);

/* Those that the code at an address may read, as far as the bytes in [start, end) tell. */
Flags flags_live_at(u64 address, u64 start, u64 end);

/* Before the last instruction of a step in a trace. */
Flags flags_live_before_end(const Step *step);
