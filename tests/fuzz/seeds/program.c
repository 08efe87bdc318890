/* program.c - seeds.py builds this, with no C library so that it stays small. It has what readers
 * look for: loops, inlining, a tail call, a table, a string, an allocator and a mangled name. */
#define APART __attribute__((noinline, used))

static volatile unsigned table[4] = { 3, 1, 4, 1 };

static inline unsigned weigh(unsigned value)
{
    return value % table[value & 3];
}

APART static unsigned allocate(unsigned size) __asm__("malloc");
APART static unsigned parse(const char *text) __asm__("_ZN5words5parseEPKc");
void start(void) __asm__("_start");

static unsigned allocate(unsigned size)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < size; i++)
        sum += i & 1 ? weigh(i) : table[0];
    return sum;
}

static unsigned parse(const char *text)
{
    unsigned size = table[1];
    while (*text)
        size += weigh(*text++) + 20;
    return allocate(size);
}

void start(void)
{
    table[2] = parse("some words") + parse("more");
    __asm__ volatile("syscall" : : "a"(231), "D"(0));
}
