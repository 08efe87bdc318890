/* hash.h - what the id of a git object looks like. Both are false for NULL. */
#pragma once

#include <stdbool.h>

#define MIN_HASH_DIGITS 7

/* As git prints it: 40 or 64 digits, in lower case. */
bool hash_is_whole(const char *text);

/* As people type it: enough of its first digits, in any case. */
bool hash_is_start(const char *text);
