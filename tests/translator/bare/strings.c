/* An instruction with `rep` counts once, however many turns it takes, even none. */
#include "bare.h"

static char from[300], to[300];

int run(int count, char **arguments)
{
    uint64_t sum = 0;

    for (long turn = 0; turn < HOT; turn++) {
        char *source = from, *target = from;
        long size = turn % 7;
        __asm__ volatile("rep stosb" : "+D"(target), "+c"(size) : "a"(turn) : "memory");

        target = to, size = turn % 3;
        __asm__ volatile("rep movsq" : "+D"(target), "+S"(source), "+c"(size) : : "memory");

        /* With no turns, the flags are still those of the comparison before. */
        uint8_t is_equal;
        source = from, target = to, size = turn % 5;
        __asm__ volatile("cmp $3, %%ecx; repe cmpsb; sete %0"
                         : "=a"(is_equal), "+D"(target), "+S"(source), "+c"(size)
                         :
                         : "memory", "cc");
        sum = sum * 3 + is_equal + size;
    }
    show(sum);
    return 0;
}
