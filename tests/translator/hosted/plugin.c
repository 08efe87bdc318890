/* A library that is built once for each FACTOR. */
#ifndef FACTOR
#define FACTOR 2
#endif

long multiply(long value);

__attribute__((noinline)) static long scale(long value)
{
    return value * FACTOR + 1;
}

long multiply(long value)
{
    return scale(value) - 1;
}
