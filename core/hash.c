#include "core/hash.h"

#include <string.h>

#define SHA1_DIGITS 40
#define SHA256_DIGITS 64

bool hash_is_whole(const char *text)
{
    size_t length = text ? strspn(text, "0123456789abcdef") : 0;
    return (length == SHA1_DIGITS || length == SHA256_DIGITS) && !text[length];
}

bool hash_is_start(const char *text)
{
    size_t length = text ? strspn(text, "0123456789abcdefABCDEF") : 0;
    return length >= MIN_HASH_DIGITS && length <= SHA256_DIGITS && !text[length];
}
