/* confine.h - leave a process nothing but its memory and the descriptors that it is given. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Exit statuses. */
#define READER_OUT_OF_MEMORY 12
#define READER_UNCONFINED 13

#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

/* For a process of one thread. It also ends with the thread that started it. */
bool confine(uint64_t memory);
