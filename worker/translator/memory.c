/* memory.c - the system calls that change the program's memory. */
#include "worker/translator/memory.h"

#include <sys/shm.h>

#include "worker/translator/cache.h"
#include "worker/translator/hooks.h"
#include "worker/translator/random.h"
#include "worker/translator/regions.h"
#include "worker/translator/syscalls.h"

#define HEAP_ROOM (256 * GB)
#define HEAP_ALIGNMENT 16
#define PROTECTIONS (PROT_READ | PROT_WRITE | PROT_EXEC)
#define PLACED (MAP_FIXED | MAP_FIXED_NOREPLACE)

u64 stack_top;

static u64 near_top, far_top, heap_start, heap_end;

void memory_start(void)
{
    near_top = NEAR_END - PAGE * luck_below(LUCK_LIBRARIES, 64 * MB / PAGE);
    stack_top = FAR_END - PAGE * luck_below(LUCK_STACK, 16 * GB / PAGE);
    far_top = FAR_END - STACK_ROOM - PAGE * luck_below(LUCK_MAPPINGS, 16 * GB / PAGE);

    /* Anywhere in a page, since one more allocation in a patch shifts all later ones so. */
    heap_start = heap_end =
        FAR_START + HEAP_ALIGNMENT * luck_below(LUCK_HEAP, 16 * GB / HEAP_ALIGNMENT);
}

static u64 place_near(u64 size, u64 alignment)
{
    return regions_find_room(256 * MB, near_top, size, alignment);
}

static u64 place_far(u64 size, u64 alignment)
{
    return regions_find_room(FAR_START + HEAP_ROOM, far_top, size, alignment);
}

u64 memory_place_code(u64 size, u64 alignment)
{
    return place_near(size, alignment) ?: place_far(size, alignment);
}

static u64 place(u64 size, int flags)
{
    if (flags & MAP_32BIT)
        return place_near(size, PAGE);
    if (flags & MAP_DENYWRITE) /* Only loaders still pass it. */
        return memory_place_code(size, PAGE);
    if (flags & MAP_HUGETLB)
        return place_far(size, size % GB ? HUGE_PAGE : GB);
    return place_far(size, size % HUGE_PAGE ? PAGE : HUGE_PAGE);
}

static bool overlaps(u64 start, u64 end, u64 other_start, u64 other_end)
{
    return start < other_end && other_start < end;
}

/* Random hints would put generated code where indirect branches are slow. Hints that someone
 * chose with care are round. */
static bool is_good_hint(u64 hint, u64 size)
{
    return hint >= NEAR_START && hint + size < OWN_START &&
           (targets_cover(hint, hint + size) || hint % HUGE_PAGE == 0);
}

/* Before the program changes a range by its address. */
static void prepare_range(u64 start, u64 end)
{
    if (overlaps(start, end, NEAR_END, TARGETS) || overlaps(start, end, OWN_START, OWN_END))
        refuse("the program maps memory at addresses that the translator needs");

    targets_vacate(start, end);
    cache_forget(start, end);
}

static void note_region(Region region)
{
    regions_add(region);
    if (region.protection & PROT_EXEC && !targets_cover(region.start, region.end))
        targets_give_up();
}

static long map_anywhere(u64 hint, u64 size, int protection, int flags, int file, u64 offset)
{
    flags |= MAP_FIXED_NOREPLACE;

    if (is_good_hint(hint, size)) {
        long mapped = sys(SYS_mmap, hint, size, protection, flags, file, offset);
        if (!is_error(mapped))
            return mapped;
    }

    u64 address = place(size, flags);
    return address ? sys(SYS_mmap, address, size, protection, flags, file, offset) : -ENOMEM;
}

static void examine_code(int file, u16 source)
{
    const char *name = name_in_path(sources[source].path);

    if (after_prefix(name, "libasan.so") || after_prefix(name, "libtsan.so"))
        refuse("the program uses a sanitizer whose shadow memory leaves the translator no room");
    hooks_find(file, source);
}

long memory_map(u64 address, u64 size, int protection, int flags, int file, u64 offset)
{
    size = ALIGN_UP(size, PAGE);
    if (flags & MAP_FIXED)
        prepare_range(address, address + size);
    else if (flags & MAP_FIXED_NOREPLACE)
        targets_vacate(address, address + size);

    int real = real_protection(protection);
    long mapped = flags & PLACED
                      ? sys(SYS_mmap, address, size, real, flags, file, offset)
                      : map_anywhere(ALIGN_DOWN(address, PAGE), size, real, flags, file, offset);
    if (is_error(mapped))
        return mapped;

    bool may_be_code =
        !(flags & MAP_ANONYMOUS) && (protection & PROT_EXEC || flags & MAP_DENYWRITE);
    u16 source = may_be_code ? source_of_file(file, mapped - offset) : 0;
    if (protection & PROT_EXEC)
        examine_code(file, source);

    note_region((Region){
        .start = mapped,
        .end = mapped + size,
        .source = source,
        .protection = protection & PROTECTIONS,
        /* Code from a file without a name is generated, and may be written through that file. */
        .is_shared = flags & MAP_SHARED || (may_be_code && !source),
    });
    return mapped;
}

long on_mmap(Thread *thread, Call *call)
{
    const u64 *given = call->arguments;
    return memory_map(given[0], given[1], (int)given[2], (int)given[3], (int)given[4], given[5]);
}

/* Only what is the program's: for all it knows, nothing else is there. */
static long unmap(u64 start, u64 size)
{
    u64 end = start + ALIGN_UP(size, PAGE);
    if (start % PAGE || end <= start)
        return -EINVAL;

    cache_forget(start, end);
    each_region(region, start, end)
    {
        u64 from = MAX(start, region->start);
        long result = sys(SYS_munmap, from, MIN(end, region->end) - from);
        if (result < 0)
            return result;
    }
    regions_remove(start, end);
    return 0;
}

long on_munmap(Thread *thread, Call *call)
{
    return unmap(call->arguments[0], call->arguments[1]);
}

long on_mprotect(Thread *thread, Call *call)
{
    u64 start = call->arguments[0], end = start + ALIGN_UP(call->arguments[1], PAGE);
    int protection = (int)call->arguments[2];
    const Region *region = region_at(start);

    if (start % PAGE)
        return -EINVAL;
    if (end == start)
        return 0;
    if (!region)
        return -ENOMEM;
    if (protection & PROT_GROWSDOWN)
        start = region->start;

    cache_forget(start, end);
    call->arguments[2] = real_protection(protection);
    long result = call_directly(call);
    if (result < 0)
        return result;

    regions_protect(start, end, protection & PROTECTIONS);
    if (protection & PROT_EXEC && !targets_cover(start, end))
        targets_give_up();
    return 0;
}

long on_mremap(Thread *thread, Call *call)
{
    u64 old = call->arguments[0], flags = call->arguments[3], wanted = call->arguments[4];
    u64 old_size = ALIGN_UP(call->arguments[1], PAGE), size = ALIGN_UP(call->arguments[2], PAGE);

    if (!region_at(old))
        return -EFAULT;
    Region region = *region_at(old);

    cache_forget(old, old + old_size);
    if (flags & MREMAP_FIXED)
        prepare_range(wanted, wanted + size);

    bool must_move = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) || !old_size;
    long moved =
        must_move ? -ENOMEM : sys(SYS_mremap, old, old_size, size, flags & ~MREMAP_MAYMOVE);
    if (moved == -ENOMEM && flags & MREMAP_MAYMOVE) {
        if (!(flags & MREMAP_FIXED) && !(wanted = place(size, 0)))
            return -ENOMEM;
        moved = sys(SYS_mremap, old, old_size, size, flags | MREMAP_FIXED, wanted);
    }
    if (is_error(moved))
        return moved;

    if (!(flags & MREMAP_DONTUNMAP))
        regions_remove(old, old + old_size);
    region.start = moved;
    region.end = moved + size;
    region.source = (u64)moved == old ? region.source : 0;
    note_region(region);
    return moved;
}

long on_madvise(Thread *thread, Call *call)
{
    u64 start = call->arguments[0], advice = call->arguments[2];

    if (advice == MADV_DONTNEED || advice == MADV_FREE || advice == MADV_REMOVE) {
        lock(&translator_lock);
        cache_forget(start, start + call->arguments[1]);
        unlock(&translator_lock);
    }
    return call_directly(call);
}

static bool map_heap_to(u64 end)
{
    static u64 mapped_end;
    u64 start = MAX(mapped_end, ALIGN_DOWN(heap_start, PAGE));
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;

    if (end <= start)
        return true;
    if (is_error(memory_map(start, end - start, PROT_READ | PROT_WRITE, flags, -1, 0)))
        return false;

    mapped_end = end;
    return true;
}

long on_brk(Thread *thread, Call *call)
{
    u64 wanted = call->arguments[0];
    u64 old_end = ALIGN_UP(heap_end, PAGE), end = ALIGN_UP(wanted, PAGE);

    if (wanted < heap_start || wanted > FAR_END || !map_heap_to(end))
        return heap_end;

    if (end < old_end) {
        cache_forget(end, old_end);
        discard((void *)end, old_end - end);
    }
    return heap_end = wanted;
}

long on_shmat(Thread *thread, Call *call)
{
    u64 id = call->arguments[0], address = call->arguments[1], flags = call->arguments[2];
    struct shmid_ds status;

    long result = sys(SYS_shmctl, id, IPC_STAT, &status);
    if (result < 0)
        return result;

    u64 size = ALIGN_UP(status.shm_segsz, PAGE);
    if (address)
        prepare_range(address, address + size);

    long mapped = sys(SYS_shmat, id, address ?: place(size, 0), flags & ~SHM_EXEC);
    int protection = PROT_READ | (flags & SHM_RDONLY ? 0 : PROT_WRITE);
    if (!is_error(mapped))
        note_region((Region){ mapped, mapped + size, .is_shared = true,
                              .protection = protection | (flags & SHM_EXEC ? PROT_EXEC : 0) });
    return mapped;
}

long on_shmdt(Thread *thread, Call *call)
{
    u64 start = call->arguments[0], end = start;
    const Region *region = region_at(start);
    u64 limit = region ? region->end : start;

    cache_forget(start, limit);
    long result = call_directly(call);

    /* The call does not say how long the segment was. */
    while (result == 0 && end < limit && sys(SYS_msync, end, PAGE, MS_ASYNC) == -ENOMEM)
        end += PAGE;
    regions_remove(start, end);
    return result;
}
