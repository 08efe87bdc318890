/* random.c - pinned bytes for getrandom, and for reads of /dev/random and /dev/urandom. */
#include "worker/translator/random.h"

#include <sys/stat.h>
#include <sys/uio.h>

#include "worker/translator/cache.h"
#include "worker/translator/clock.h"
#include "worker/translator/syscalls.h"
#include "worker/translator/world.h"

#define DEVICE_RANDOM 0x108
#define DEVICE_URANDOM 0x109
#define MAX_VECTORS 1024

/* Descriptors are told by what they are, so it does not matter how the program came by them. Only
 * the ordinary ones are remembered: a stale entry must never put random bytes in a file's place. */
static bool is_ordinary[64 * KB];

/* SplitMix64. */
u64 random_next(u64 *stream)
{
    u64 value = *stream += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

u64 luck_below(Luck what, u64 limit)
{
    u64 stream = world->settings.seed;
    stream = random_next(&stream) + what;
    return random_next(&stream) % limit;
}

static long give_random_bytes(Thread *thread, u64 address, u64 size)
{
    u64 words[32];

    size = MIN(size, (u64)INT32_MAX);
    for (u64 done = 0; done < size; done += sizeof words) {
        u64 step = MIN(size - done, sizeof words);
        for (u64 i = 0; i * sizeof *words < step; i++)
            words[i] = random_next(&thread->random);

        if (!write_program(address + done, words, step))
            return done ? (long)done : -EFAULT;
    }
    return (long)size;
}

long on_getrandom(Thread *thread, Call *call)
{
    return give_random_bytes(thread, call->arguments[0], call->arguments[1]);
}

static bool is_random_device(const Thread *thread, u32 descriptor)
{
    bool can_remember = descriptor < LENGTH(is_ordinary) && !thread->borrows_memory;
    if (can_remember && is_ordinary[descriptor])
        return false;

    struct stat status;
    if (sys(SYS_fstat, descriptor, &status) < 0)
        return false;

    bool is_random = S_ISCHR(status.st_mode) &&
                     (status.st_rdev == DEVICE_RANDOM || status.st_rdev == DEVICE_URANDOM);
    if (can_remember)
        is_ordinary[descriptor] = !is_random;
    return is_random;
}

static void forget_descriptors(u64 first, u64 last)
{
    for (u64 descriptor = first; descriptor <= MIN(last, LENGTH(is_ordinary) - 1); descriptor++) {
        if (is_ordinary[descriptor])
            is_ordinary[descriptor] = false;
    }
}

long on_read(Thread *thread, Call *call)
{
    u64 buffer = call->arguments[1], size = call->arguments[2];

    if (is_random_device(thread, call->arguments[0]))
        return give_random_bytes(thread, buffer, size);

    /* The kernel would stop short at a guarded page. */
    guards_lift(buffer, buffer + size);
    return call_for_program(thread, call);
}

long on_readv(Thread *thread, Call *call)
{
    if (!is_random_device(thread, call->arguments[0]))
        return call_for_program(thread, call);

    long total = 0;
    for (u64 i = 0; i < MIN(call->arguments[2], MAX_VECTORS); i++) {
        struct iovec vector;
        long size = take(vector, call->arguments[1] + i * sizeof vector)
                        ? give_random_bytes(thread, (u64)vector.iov_base, vector.iov_len)
                        : -EFAULT;
        if (size < 0)
            return total ?: size;
        total += size;
    }
    return total;
}

/* Copies within the kernel would take real random bytes. Programs fall back to reading. */
long on_splice(Thread *thread, Call *call)
{
    u32 source = call->arguments[call->number == SYS_sendfile];
    return is_random_device(thread, source) ? -EINVAL : call_for_program(thread, call);
}

long on_close(Thread *thread, Call *call)
{
    u32 first = call->arguments[call->number == SYS_dup2 || call->number == SYS_dup3];
    u32 last = call->number == SYS_close_range ? call->arguments[1] : first;

    long result = call_for_program(thread, call);
    forget_descriptors(first, last);
    timers_close(first);
    return result;
}
