/* zydis.h - ask Zydis about an instruction. Any thread may, without the lock. */
#pragma once

#include "worker/translator/decode.h"

void zydis_load(void);

Shape zydis_describe(const u8 *bytes, size_t size);

/* How many instructions those bytes hold. */
int zydis_count(const u8 *bytes, size_t size);
