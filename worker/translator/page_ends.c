#include "worker/translator/page_ends.h"

#include "worker/translator/cache.h"
#include "worker/translator/world.h"

#define NEARBY 16 /* In bytes. */

typedef struct {
    const char *start;
    size_t size;
} Bytes;

#define BYTES(text) { text, sizeof(text) - 1 }

/* Shortly `before` it, code takes a pointer's offset. `passing` compares with the largest one. */
typedef struct {
    Bytes before, comparison, passing, after;
} Test;

static const Test tests[] = {
    /* strlen, memchr and most others: and $0xfff, %eax; cmp $0xfe0, %eax */
    { BYTES("\x25\xff\x0f\0\0"), BYTES("\x3d\xe0\x0f\0\0"), BYTES("\x3d\xff\x0f\0\0") },

    /* strrchr, and the kin of strcmp: shl $20, %eax; cmp with room for one vector, or for four */
    { BYTES("\xc1\xe0\x14"), BYTES("\x3d\0\0\0\xfe"), BYTES("\x3d\0\0\xf0\xff") },
    { BYTES("\xc1\xe0\x14"), BYTES("\x3d\0\0\0\xf8"), BYTES("\x3d\0\0\xf0\xff") },

    /* strcpy and strcat up to glibc 2.36: and $0x7f, %ecx; cmp. Plain C could do that to a
     * character, so what follows must fit too. */
    { BYTES("\x83\xe1\x7f"), BYTES("\x83\xf9\x40"), BYTES("\x83\xf9\x7f"),
      BYTES("\x48\x83\xe6\xe0") },
    { BYTES("\x83\xe1\x7f"), BYTES("\x83\xf9\x60"), BYTES("\x83\xf9\x7f"),
      BYTES("\xc5\xcd\x74\x07") },
};

/* In other code, the same instructions could mean anything. */
static bool is_c_library(const Region *region)
{
    return region && region_is_library(region) &&
           !strcmp(name_in_path(sources[region->source].path), "libc.so.6");
}

static bool holds(u64 start, u64 end, Bytes bytes)
{
    for (u64 at = start; at + bytes.size <= end; at++) {
        if (!memcmp((void *)at, bytes.start, bytes.size))
            return true;
    }
    return false;
}

static bool matches(const Test *test, const Region *region, const Instruction *instruction)
{
    u64 start = instruction->address, end = instruction_end(instruction);

    return !memcmp(instruction->bytes, test->comparison.start, test->comparison.size) &&
           is_c_library(region) && holds(MAX(region->start, start - NEARBY), start, test->before) &&
           holds(end, MIN(region->end, end + NEARBY), test->after);
}

void page_ends_ignore(const Region *region, Instruction *instruction)
{
    if (!world->settings.ignores_page_ends)
        return;

    for (const Test *test = tests; test < tests + LENGTH(tests); test++) {
        if (instruction->bytes[0] == (u8)*test->comparison.start &&
            matches(test, region, instruction))
            memcpy(instruction->bytes, test->passing.start, test->passing.size);
    }
}

void page_ends_check_fault(u64 pc)
{
    lock(&translator_lock);
    bool may_be_ours = world->settings.ignores_page_ends && is_c_library(region_at(pc));
    unlock(&translator_lock);

    if (may_be_ours) {
        world->summary.has_overread = true;
        refuse("a string function read past the end of the program's memory");
    }
}
