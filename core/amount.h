/* amount.h - times, sizes and counts as people type them in limits: 90s, 512M, 500. */
#pragma once

#include "core/error.h"

typedef struct {
    const char *suffixes;
    guint64 factors[4];
    const char *example;
} AmountScale;

extern const AmountScale in_seconds, in_bytes, in_pieces;

/* An amount is whole, and above zero. */
bool amount_parse(const char *text, const AmountScale *scale, guint64 *amount);
