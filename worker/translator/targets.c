/* targets.c - the table that indirect branches jump through.
 *
 * The slot for an address is at TARGETS + 8 * address, so a branch needs no hash and no check, and
 * leaves the flags alone. A slot in an untouched page is zero; the jump there faults, and the
 * handler sends it on to the translator.
 */
#include "worker/translator/cache.h"

typedef struct {
    u64 start, end;
} Range;

static const Range covered[] = { { 0, NEAR_END }, { FAR_START, FAR_END } };

bool has_targets;

static bool is_mapped[LENGTH(covered)];

static u64 slot_of(u64 address)
{
    return TARGETS + 8 * address;
}

static u64 table_size(Range range)
{
    return slot_of(range.end) - slot_of(range.start);
}

void targets_start(void)
{
    has_targets = true;

    for (size_t i = 0; i < LENGTH(covered); i++) {
        u64 table = slot_of(covered[i].start);
        is_mapped[i] = reserve_at(table, table_size(covered[i]), PROT_READ | PROT_WRITE);
        has_targets &= is_mapped[i];
        sys(SYS_madvise, table, table_size(covered[i]), MADV_NOHUGEPAGE);
    }
}

bool targets_cover(u64 start, u64 end)
{
    for (size_t i = 0; i < LENGTH(covered); i++) {
        if (start >= covered[i].start && end <= covered[i].end)
            return true;
    }
    return false;
}

void targets_set(u64 address, u32 code)
{
    if (!has_targets)
        return;

    volatile u64 *slot = (u64 *)slot_of(address);
    bool is_new_page = !*slot;
    *slot = code ?: routines.unknown_target;

    /* Its neighbours can then do without the fault. */
    volatile u64 *page = (u64 *)ALIGN_DOWN((u64)slot, PAGE);
    for (size_t i = 0; is_new_page && i < PAGE / sizeof *page; i++) {
        if (page + i != slot)
            page[i] = routines.unknown_target;
    }
}

void targets_give_up(void)
{
    if (has_targets) {
        has_targets = false;
        cache_clear();
    }
}

void targets_vacate(u64 start, u64 end)
{
    for (size_t i = 0; i < LENGTH(covered); i++) {
        if (is_mapped[i] && start < slot_of(covered[i].end) && slot_of(covered[i].start) < end) {
            targets_give_up();
            sys(SYS_munmap, slot_of(covered[i].start), table_size(covered[i]));
            is_mapped[i] = false;
        }
    }
}
