/* guided.c - what libFuzzer calls. The variable FUZZ names the target. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(guint8 *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(guint8 *bytes, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size)
{
    static const FuzzTarget *target;
    if (!target)
        target = fuzz_find(g_getenv("FUZZ"));

    fuzz_try(target, bytes, size);
    return 0;
}

/* libFuzzer's own changes seldom leave JSON whole, so ours take turns with them. */
size_t LLVMFuzzerCustomMutator(guint8 *bytes, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (g_rand_boolean(random))
        return LLVMFuzzerMutate(bytes, size, room);

    g_autoptr(GString) input = g_string_new_len((const char *)bytes, (gssize)size);
    fuzz_mutate(input, input, random);
    memcpy(bytes, input->str, MIN(input->len, room));
    return MIN(input->len, room);
}
