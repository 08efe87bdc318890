/* memory.h - map memory for the program, at addresses that only the seed changes. */
#pragma once

#include "worker/translator/system.h"

#define STACK_ROOM (64 * GB)

/* The stack grows down from here. */
extern u64 stack_top;

void memory_start(void);

/* Like mmap, with the lock taken. */
long memory_map(u64 address, u64 size, int protection, int flags, int file, u64 offset);

/* A free place for an executable or a library, or 0. */
u64 memory_place_code(u64 size, u64 alignment);
