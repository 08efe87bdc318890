// Exceptions unwind through the program's own return addresses.
#include <cstdio>
#include <stdexcept>

static long destroyed;

struct Guard {
    ~Guard()
    {
        destroyed++;
    }
};

static void descend(int depth)
{
    Guard guard;
    if (depth == 0)
        throw std::runtime_error("bottom");
    descend(depth - 1);
}

int main()
{
    long caught = 0;

    for (int turn = 0; turn < 3000; turn++) {
        try {
            descend(turn % 7);
        } catch (const std::exception &) {
            caught++;
        }
    }
    std::printf("%ld %ld\n", caught, destroyed);
}
