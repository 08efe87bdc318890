/* profile.h - append executions to the profile file. All of it needs the lock. */
#pragma once

#include "worker/translator/counters.h"

/* Of the first so many instructions of the piece. */
void profile_add(const Piece *piece, u32 instructions, u64 executions);

void profile_flush(void);

/* After a flush. */
void profile_add_calls(Thread *thread);
