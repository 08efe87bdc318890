/* guards.c - which translations came from which memory, and what happens when it changes.
 *
 * In writable memory a block compares its bytes each time that it runs. A trace does not: its
 * pages are write-protected instead, and a write turns it back into a block. The more often that
 * happens on a page, the longer its blocks wait before they try again.
 */
#include "worker/translator/cache.h"

#define MAX_GRANULES (256 * KB)
#define MAX_WATCHES (4 * MB)
#define GRANULE_BUCKETS (16 * KB)
#define HEADROOM (1 * KB)
#define MAX_BACKOFF 8

/* A page, or the whole of a library's region. */
typedef struct {
    u64 start;
    u32 next;
    u32 blocks, traces; /* Lists of watches. */
    u8 writes;
    bool is_protected;
} Granule;

typedef struct {
    u32 fragment, next;
} Watch;

static Granule *granules;
static Watch *watches;
static u32 buckets[GRANULE_BUCKETS];
static u32 granule_count = 1, watch_count = 1;
static atomic_bool has_protected;

void guards_start(void)
{
    granules = reserve(MAX_GRANULES * sizeof *granules);
    watches = reserve(MAX_WATCHES * sizeof *watches);
}

bool guards_are_full(void)
{
    return granule_count > MAX_GRANULES - HEADROOM || watch_count > MAX_WATCHES - HEADROOM;
}

static u32 *bucket_of(u64 start)
{
    return &buckets[start / PAGE % GRANULE_BUCKETS];
}

static Granule *granule_find(u64 start)
{
    u32 index = *bucket_of(start);
    while (index && granules[index].start != start)
        index = granules[index].next;
    return index ? &granules[index] : NULL;
}

static Granule *granule_get(u64 start)
{
    Granule *granule = granule_find(start);
    if (granule)
        return granule;

    granules[granule_count] = (Granule){ .start = start, .next = *bucket_of(start) };
    *bucket_of(start) = granule_count;
    return &granules[granule_count++];
}

static void add_watch(u64 start, const Fragment *fragment, bool is_trace)
{
    Granule *granule = granule_get(start);
    u32 *list = is_trace ? &granule->traces : &granule->blocks;
    u32 index = fragment - fragments;

    if (!*list || watches[*list].fragment != index) {
        watches[watch_count] = (Watch){ index, *list };
        *list = watch_count++;
    }
}

void guards_watch(const Fragment *fragment, const Region *region, u64 start, u64 end, bool is_trace)
{
    if (region_is_library(region)) {
        add_watch(region->start, fragment, is_trace);
        return;
    }
    for (u64 page = ALIGN_DOWN(start, PAGE); page < end; page += PAGE)
        add_watch(page, fragment, is_trace);
}

bool guards_protect(const Region *region, u64 address)
{
    Granule *granule = granule_get(ALIGN_DOWN(address, PAGE));
    int protection = real_protection(region->protection) & ~PROT_WRITE;

    has_protected = true;
    if (!granule->is_protected)
        granule->is_protected = sys(SYS_mprotect, granule->start, PAGE, protection) == 0;
    return granule->is_protected;
}

int guards_patience(u64 address)
{
    const Granule *granule = granule_find(ALIGN_DOWN(address, PAGE));
    return granule ? (1 << granule->writes / 2) - 1 : 0;
}

static void unprotect(Granule *granule)
{
    if (granule->is_protected)
        sys(SYS_mprotect, granule->start, PAGE,
            real_protection(region_at(granule->start)->protection));
    granule->is_protected = false;
}

void guards_clear(void)
{
    for (u32 i = 1; i < granule_count; i++) {
        unprotect(&granules[i]);
        *bucket_of(granules[i].start) = 0;
    }
    granule_count = watch_count = 1;
}

static void empty_list(u32 *list, void (*act)(Fragment *fragment))
{
    for (; *list; *list = watches[*list].next)
        act(&fragments[watches[*list].fragment]);
}

static void lift(Granule *granule)
{
    if (!granule->is_protected)
        return;

    granule->writes = MIN(granule->writes + 1, 2 * MAX_BACKOFF);
    empty_list(&granule->traces, cache_demote);
    unprotect(granule);
}

static void forget(Granule *granule)
{
    empty_list(&granule->blocks, cache_drop);
    empty_list(&granule->traces, cache_drop);
    unprotect(granule);
}

static void visit_pages(u64 start, u64 end, void (*act)(Granule *granule))
{
    start = ALIGN_DOWN(start, PAGE);

    if ((end - start) / PAGE > granule_count) {
        for (u32 i = 1; i < granule_count; i++) {
            if (granules[i].start >= start && granules[i].start < end)
                act(&granules[i]);
        }
        return;
    }

    for (u64 page = start; page < end; page += PAGE) {
        Granule *granule = granule_find(page);
        if (granule)
            act(granule);
    }
}

bool guards_lift(u64 start, u64 end)
{
    const int both = PROT_WRITE | PROT_EXEC;
    bool may_be_protected = false;

    if (!has_protected)
        return false;

    lock(&translator_lock);
    each_region(region, start, end)
    {
        if ((region->protection & both) == both && !region->is_shared) {
            visit_pages(MAX(start, region->start), MIN(end, region->end), lift);
            may_be_protected = true;
        }
    }
    unlock(&translator_lock);
    return may_be_protected;
}

static void forget_library(const Region *region)
{
    Granule *granule = granule_find(region->start);
    if (!granule)
        return;

    /* Its traces go on past their calls, so the return stacks lead into them. */
    if (granule->traces)
        return_stacks_clear();
    forget(granule);
}

void cache_forget(u64 start, u64 end)
{
    each_region(region, start, end)
    {
        if (!(region->protection & PROT_EXEC))
            continue;

        if (region_is_library(region))
            forget_library(region);
        else
            visit_pages(MAX(start, region->start), MIN(end, region->end), forget);
    }
}
