// Functions to count within. Each executes two more instructions for each turn that it is given,
// and the code around them executes many more.
#include <csetjmp>
#include <cstdlib>
#include <malloc.h>
#include <thread>
#include <unistd.h>

#include "check.h"

#define KEEP __attribute__((noinline, used))

static jmp_buf escape;
static void *volatile sink;

extern "C" {

KEEP void plain()
{
    spin(amount);
}

KEEP void recursive(int depth)
{
    if (depth)
        recursive(depth - 1);
    else
        plain();
    sink = nullptr;
}

KEEP void jumps_out()
{
    plain();
    longjmp(escape, 1);
}

KEEP void throws()
{
    plain();
    throw 1;
}

KEEP void exits()
{
    plain();
    _exit(0);
}

KEEP void allocates()
{
    void *aligned;

    sink = malloc(1);
    sink = realloc(sink, 200000);
    sink = nullptr;
    sink = realloc(sink, 30);
    sink = calloc(4, 100);
    sink = aligned_alloc(8, 5000);
    check(posix_memalign(&aligned, 64, 60000) == 0);
    sink = new char[7];
}
}

namespace shop
{
template <typename Item> struct Cart {
    KEEP static void total()
    {
        plain();
    }
};
} // namespace shop

static void call_each()
{
    recursive(3);
    shop::Cart<int>::total();
    if (!setjmp(escape))
        jumps_out();
    spin(amount * 3);
    try {
        throws();
    } catch (int) {
        spin(amount * 5);
    }
    allocates();
    spin(amount * 7);
}

int main(int count, char **arguments)
{
    amount = strtol(arguments[1], nullptr, 10);

    for (int turn = 0; turn < 600; turn++)
        call_each();

    std::thread other(recursive, 2);
    spin(amount * 11);
    other.join();
    exits();
}
