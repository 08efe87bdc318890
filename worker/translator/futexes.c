/* futexes.c - locks that hold their owner's id, which the kernel would not know, as it is pinned.
 *
 * Locks with priority inheritance become ordinary ones, and robust lists are walked here.
 */
#include "worker/translator/tasks.h"

#include <linux/futex.h>

#include "worker/translator/syscalls.h"

#define MAX_ROBUST_LOCKS 2048

static bool is_writable(u64 address)
{
    u32 operation = FUTEX_OP(FUTEX_OP_OR, 0, 0, 0);
    return sys(SYS_futex, address, FUTEX_WAKE_OP_PRIVATE, 0, 0, address, operation) >= 0;
}

long futex_lock_owned(Thread *thread, Call *call)
{
    _Atomic u32 *word = (void *)call->arguments[0];
    int command = (int)call->arguments[1] & FUTEX_CMD_MASK;
    u64 clock =
        command == FUTEX_LOCK_PI ? FUTEX_CLOCK_REALTIME : call->arguments[1] & FUTEX_CLOCK_REALTIME;
    if (!is_writable((u64)word))
        return -EFAULT;

    for (;;) {
        u32 value = *word, owner = value & FUTEX_TID_MASK;
        if (owner == (u32)thread->id)
            return -EDEADLK;
        if (owner && command == FUTEX_TRYLOCK_PI)
            return -EAGAIN;

        u32 marked = value | FUTEX_WAITERS | (owner ? 0 : thread->id);
        if (!atomic_compare_exchange_strong(word, &value, marked))
            continue;
        if (!owner)
            return 0;

        Call wait = { SYS_futex,
                      { (u64)word, FUTEX_WAIT_BITSET | clock, marked, call->arguments[3], 0,
                        FUTEX_BITSET_MATCH_ANY } };
        long result = futex_wait_until(thread, &wait);
        if (result < 0 && result != -EAGAIN)
            return result == -EINTR ? CALL_RESTARTS : result;
    }
}

/* Returns false if the thread does not own it. */
static bool release(const Thread *thread, u64 address, u32 mark)
{
    _Atomic u32 *word = (void *)address;
    if (!is_writable(address) || (*word & FUTEX_TID_MASK) != (u32)thread->id)
        return false;

    *word = mark;
    sys(SYS_futex, word, FUTEX_WAKE, INT32_MAX);
    return true;
}

long futex_unlock_owned(const Thread *thread, u64 address)
{
    return release(thread, address, 0) ? 0 : -EPERM;
}

long on_set_robust_list(Thread *thread, Call *call)
{
    thread->robust_list = call->arguments[0];
    return call_directly(call);
}

void futexes_abandon(const Thread *thread)
{
    const u64 tag = 1; /* Marks an entry with priority inheritance. */
    struct robust_list_head head;

    if (!thread->robust_list || !take(head, thread->robust_list))
        return;

    u64 entry = (u64)head.list.next & ~tag, next;
    for (int i = 0; i < MAX_ROBUST_LOCKS && entry != thread->robust_list && take(next, entry);
         i++) {
        release(thread, entry + head.futex_offset, FUTEX_OWNER_DIED);
        entry = next & ~tag;
    }
    if (head.list_op_pending)
        release(thread, ((u64)head.list_op_pending & ~tag) + head.futex_offset, FUTEX_OWNER_DIED);
}
