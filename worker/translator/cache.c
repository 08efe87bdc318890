/* cache.c - find, make and replace translations. */
#include "worker/translator/cache.h"

#include "worker/translator/emit.h"
#include "worker/translator/marks.h"
#include "worker/translator/path.h"

#define MAX_FRAGMENTS (2 * MB)
#define MAX_AHEAD 8
#define BUCKETS (1 * MB)

/* Code that keeps changing leaves dropped translations behind. */
#define MIN_DROPPED_TO_CLEAR (32 * KB)

Fragment *fragments;
u64 cache_generation;

static u32 *buckets;
static u32 fragment_count = 1, dropped_count;

/* Neighbours in the program stay neighbours here, which spares the processor's cache. */
static u32 *bucket_of(u64 address)
{
    return &buckets[(address >> 3) % BUCKETS];
}

void cache_start(void)
{
    fragments = reserve(MAX_FRAGMENTS * sizeof *fragments);
    buckets = reserve(BUCKETS * sizeof *buckets);

    counters_start();
    marks_start();
    guards_start();
    targets_start();
    emit_start();
    links_start();
    emit_routines();
}

void cache_clear(void)
{
    return_stacks_clear();
    counters_clear();

    for (u32 i = 1; i < fragment_count; i++) {
        if (fragments[i].arrival == BY_INDIRECT)
            targets_set(fragments[i].address, 0);
    }
    discard(buckets, BUCKETS * sizeof *buckets);
    fragment_count = 1;
    dropped_count = 0;
    cache_generation++;

    guards_clear();
    marks_clear();
    links_clear();
    emit_routines();
}

void cache_make_room(void)
{
    bool is_mostly_waste = dropped_count > MAX(MIN_DROPPED_TO_CLEAR, fragment_count / 4 * 3);

    if (is_mostly_waste || fragment_count >= MAX_FRAGMENTS - MAX_AHEAD - 1 || emit_is_full() ||
        links_are_full() || counters_are_full() || marks_are_full() || guards_are_full())
        cache_clear();
}

Fragment *cache_find(u64 address, Arrival arrival)
{
    for (u32 index = *bucket_of(address); index; index = fragments[index].next) {
        if (fragments[index].address == address && fragments[index].arrival == arrival)
            return &fragments[index];
    }
    return NULL;
}

static void watch_path(const Fragment *fragment, const Path *path)
{
    for (int i = 0; i < path->step_count; i++) {
        const Step *step = &path->steps[i];
        guards_watch(fragment, step->region, step_start(step), step_end(step), path->is_trace);
    }
}

static Fragment *translate(const Path *path, Arrival arrival)
{
    u64 address = step_start(path->steps);
    Fragment *fragment = &fragments[fragment_count];

    *fragment = (Fragment){
        .address = address,
        .arrival = arrival,
        .next = *bucket_of(address),
        .patience = path->is_checked ? guards_patience(address) : 0,
        .is_stub = is_stub(path->steps),
    };
    *bucket_of(address) = fragment_count++;

    emit_block(fragment, path);
    watch_path(fragment, path);
    links_redirect(fragment);
    return fragment;
}

/* Leaving the cache costs as much as translating, so what is sure to run next is done at once.
 * The newest link comes first, since its target can then follow it without a jump. */
static void translate_ahead(const Region *region, u32 first_exit)
{
    u32 pending[2 * MAX_AHEAD + 2], count = 0;

    for (int done = 0; done < MAX_AHEAD; done++) {
        for (; first_exit < exit_count; first_exit++) {
            if (exits[first_exit].kind == LINK_BRANCH)
                first_exit++; /* Its other way is no surer. */
            else if (exits[first_exit].kind <= LINK_CALL && !exits[first_exit].target)
                pending[count++] = first_exit;
        }
        if (!count)
            return;

        const Exit *link = &exits[pending[--count]];
        Arrival arrival = link->kind == LINK_CALL ? BY_CALL : BY_JUMP;
        if (link->address < region->start || link->address >= region->end)
            continue;

        Fragment *target = cache_find(link->address, arrival);
        const Path *path = target ? NULL : path_of_block(link->address);
        if (target || path)
            link_to(link - exits, target ?: translate(path, arrival));
    }
}

Fragment *cache_translate(u64 address, Arrival arrival)
{
    Fragment *fragment = cache_find(address, arrival);
    const Path *path = fragment ? NULL : path_of_block(address);
    if (!path)
        return fragment;

    u32 first_exit = exit_count;
    fragment = translate(path, arrival);
    if (region_is_library(path->steps->region))
        translate_ahead(path->steps->region, first_exit);
    return fragment;
}

u32 fragment_body(const Fragment *fragment)
{
    return fragment->entry + emit_arrival_size(fragment->arrival);
}

void cache_promote(Thread *thread, Fragment *fragment)
{
    if (fragment->entry != fragment->block)
        return;
    if (fragment->patience) {
        fragment->patience--;
        return;
    }

    const Path *path = path_of_trace(thread, fragment);
    if (path) {
        emit_trace(fragment, path);
        watch_path(fragment, path);
        links_redirect(fragment);
    }
}

void cache_demote(Fragment *fragment)
{
    if (!fragment->entry || fragment->entry == fragment->block)
        return;

    fragment->entry = fragment->block;
    fragment->patience = guards_patience(fragment->address);
    links_redirect(fragment);
    dropped_count++;
}

void cache_drop(Fragment *fragment)
{
    if (!fragment->entry)
        return;

    u32 *index = bucket_of(fragment->address);
    while (&fragments[*index] != fragment)
        index = &fragments[*index].next;
    *index = fragment->next;

    fragment->entry = 0;
    links_redirect(fragment);
    dropped_count++;
}
