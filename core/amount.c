#include "core/amount.h"

#include <string.h>

const AmountScale in_seconds = { "smh", { 1, 60, 3600 }, "90s or 20m" };
const AmountScale in_bytes = { "kmgt", { 1 << 10, 1 << 20, 1 << 30, 1ULL << 40 }, "512M or 8G" };
const AmountScale in_pieces = { "", { 0 }, "500" };

bool amount_parse(const char *text, const AmountScale *scale, guint64 *amount)
{
    char *rest;
    *amount = g_ascii_strtoull(text, &rest, 10);
    if (!g_ascii_isdigit(*text) || *amount == 0 || *amount > G_MAXINT64)
        return false;
    if (!*rest)
        return true;

    const char *suffix = strchr(scale->suffixes, g_ascii_tolower(*rest));
    return suffix && !rest[1] &&
           g_uint64_checked_mul(amount, *amount, scale->factors[suffix - scale->suffixes]) &&
           *amount <= G_MAXINT64;
}
