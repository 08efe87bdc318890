/* counters.c - the tables of pieces and counters, their sums, and the profile. */
#include "worker/translator/counters.h"

#include "worker/translator/cache.h"
#include "worker/translator/calls.h"
#include "worker/translator/hooks.h"
#include "worker/translator/profile.h"
#include "worker/translator/world.h"

#define MAX_PIECES (4 * MB)
#define MAX_PARTS (256 * KB)
#define HEADROOM (16 * KB)

/* Sums go on until they have cost about as much as translating again, and then running slower. */
#define FREE_VISITS (1 * MB)
#define VISITS_PER_COUNTER 200UL
#define INSTRUCTIONS_PER_VISIT 128

typedef struct {
    u32 first;
    int16_t count, weight;
} Counter;

/* The start of a piece that a signal cut short. */
typedef struct {
    u32 piece, instructions;
} Part;

bool has_running_total;

static Piece *pieces;
static _Atomic long *executions; /* Of each piece, beyond what the counters hold. */
static Counter *counters;
static Part *parts;
static u32 piece_count, counter_count;
static _Atomic u32 part_count;

static u64 reported, visits;

void counters_start(void)
{
    has_running_total = has_private_cells = world->settings.wants_calls || is_measuring();
    if (!reserve_at(SOLE_CELLS, sizeof(Cells), PROT_READ | PROT_WRITE))
        refuse("the translator could not get memory for its counters");

    pieces = reserve(MAX_PIECES * sizeof *pieces);
    executions = reserve(MAX_PIECES * sizeof *executions);
    counters = reserve(MAX_COUNTERS * sizeof *counters);
    parts = reserve(MAX_PARTS * sizeof *parts);
}

u32 piece_new(Piece piece)
{
    pieces[piece_count] = piece;
    return piece_count++;
}

const Piece *piece_at(u32 piece)
{
    return &pieces[piece];
}

static int weight_of(Pieces span)
{
    int weight = 0;
    for (int i = 0; i < __builtin_abs(span.count); i++)
        weight += pieces[span.first + i].instructions;
    return span.count < 0 ? -weight : weight;
}

u32 counter_new(Pieces span)
{
    counters[counter_count] = (Counter){ span.first, span.count, weight_of(span) };
    return counter_count++;
}

int counter_weight(u32 counter)
{
    return counters[counter].weight;
}

bool counters_are_full(void)
{
    return piece_count > MAX_PIECES - HEADROOM || counter_count > MAX_COUNTERS - HEADROOM ||
           part_count > MAX_PARTS - HEADROOM;
}

u64 counter_executions(const Thread *thread, u32 counter)
{
    return cells_of(thread)->counters[counter] + executions[counters[counter].first];
}

bool is_counting(const Thread *thread)
{
    return !is_measuring() || thread->hooked.measured_frame;
}

void count_pieces(Thread *thread, Pieces span)
{
    for (int i = 0; i < __builtin_abs(span.count) && is_counting(thread); i++)
        executions[span.first + i] += span.count < 0 ? -1 : 1;
    thread->instructions += weight_of(span);
}

void count_part(Thread *thread, u32 piece, int instructions)
{
    if (instructions && world->settings.wants_profile && is_counting(thread))
        parts[part_count++] = (Part){ piece, instructions };
    thread->instructions += instructions;
}

void count_wrap(Thread *thread, u32 counter)
{
    executions[counters[counter].first] += UINT8_MAX;
    if (!has_running_total)
        thread->instructions += UINT8_MAX * counters[counter].weight;
}

static u64 total_of(const Thread *thread)
{
    const Cells *cells = cells_of(thread);
    const volatile u64 *counts = has_running_total ? cells->lanes : cells->counters;
    u64 total = thread->instructions;

    if (!owns_cells(thread))
        return total;

    if (has_running_total) {
        for (int i = 0; i < LANES; i++)
            total += counts[i];
    } else {
        for (u32 i = 0; i < counter_count; i++)
            total += counts[i] * counters[i].weight;
        visits += counter_count;
    }
    return total;
}

u64 running_total_of(const Thread *thread)
{
    return total_of(thread);
}

static u64 total_of_all(void)
{
    u64 total = 0;
    for (int i = 0; i < thread_count; i++)
        total += total_of(thread_at(i));
    return total;
}

/* Takes the lock. Of one thread, or of all for NULL. */
static u64 read_total(const Thread *thread)
{
    lock(&translator_lock);
    u64 total = thread ? total_of(thread) : total_of_all();

    u64 budget = FREE_VISITS + VISITS_PER_COUNTER * counter_count + total / INSTRUCTIONS_PER_VISIT;
    if (!has_running_total && visits > budget) {
        cache_clear();
        has_running_total = true;
    }
    unlock(&translator_lock);
    return total;
}

u64 instructions_of_process(void)
{
    return read_total(NULL);
}

u64 instructions_of_thread(const Thread *thread)
{
    return read_total(thread);
}

static void write_profile(void)
{
    for (u32 i = 0; i < piece_count; i++) {
        if (executions[i] > 0 && pieces[i].instructions)
            profile_add(&pieces[i], pieces[i].instructions, executions[i]);
    }
    for (u32 i = 0; i < part_count; i++)
        profile_add(&pieces[parts[i].piece], parts[i].instructions, 1);
    profile_flush();

    for (int i = 0; world->settings.wants_calls && i < thread_count; i++)
        profile_add_calls(thread_at(i));
}

static void spread_over_pieces(const Thread *thread)
{
    const u64 *counts = cells_of(thread)->counters;
    long *sums = (long *)executions;

    for (u32 i = 0; i < counter_count; i++) {
        Counter counter = counters[i];
        for (int j = 0; counts[i] && j < __builtin_abs(counter.count); j++)
            sums[counter.first + j] += counter.count < 0 ? -counts[i] : counts[i];
    }
}

static void zero_counts(void)
{
    for (int i = 0; i < thread_count; i++) {
        Thread *thread = thread_at(i);
        discard(cells_of(thread), offsetof(Cells, counters) + counter_count * sizeof(u64));
        if (thread->calls)
            calls_zero(thread);
    }
    discard((void *)executions, piece_count * sizeof *executions);
    part_count = 0;
}

void counters_report(void)
{
    u64 total = 0;
    for (int i = 0; i < thread_count; i++) {
        Thread *thread = thread_at(i);
        hooks_report(thread);
        total += thread->instructions = total_of(thread);
        if (world->settings.wants_profile && owns_cells(thread))
            spread_over_pieces(thread);
    }

    if (world->settings.wants_profile)
        write_profile();
    if (!is_measuring())
        world->summary.instructions += total - reported;
    reported = total;

    zero_counts();
}

void counters_clear(void)
{
    counters_report();
    piece_count = counter_count = 0;
}

void counters_disown(void)
{
    zero_counts();
    for (int i = 0; i < thread_count; i++) {
        Thread *thread = thread_at(i);
        thread->instructions = thread->instructions_at_start = 0;
        thread->hooked = !thread->is_taken ? (Hooked){ 0 }
                                           : (Hooked){ thread->hooked.measured_frame,
                                                       thread->hooked.allocator_frame };
    }
    reported = visits = 0;
}
