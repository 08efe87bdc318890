/* The models run inside Callgrind, which has Cachegrind's and can also split counts at a fork or an
 * exec. It models one pair of first-level caches at a time, so the TLBs take a run of their own. */
#include "worker/engines/simulator.h"

#include "worker/engines/valgrind.h"

/* A shape is bytes, ways, bytes in a line. */
static const char *const caches[] = {
    "--cache-sim=yes", "--branch-sim=yes",   "--I1=32768,8,64",
    "--D1=32768,8,64", "--LL=8388608,16,64", NULL,
};

/* A TLB is a cache whose lines are pages. These have 64 entries. */
static const char *const tlbs[] = {
    "--cache-sim=yes",    "--branch-sim=yes",     "--I1=262144,8,4096",
    "--D1=262144,4,4096", "--LL=8388608,16,4096", NULL,
};

#define CACHE_EVENTS \
    (ONLY(EVENT_L1D_LOAD_MISSES) | ONLY(EVENT_L1D_STORE_MISSES) | ONLY(EVENT_L1I_LOAD_MISSES))

static guint64 count_of(Event event, const Costs *costs)
{
    switch (event) {
    case EVENT_L1D_LOAD_MISSES:
    case EVENT_DTLB_LOAD_MISSES:
        return costs->of[COST_READ_MISSES];
    case EVENT_L1D_STORE_MISSES:
    case EVENT_DTLB_STORE_MISSES:
        return costs->of[COST_WRITE_MISSES];
    case EVENT_L1I_LOAD_MISSES:
    case EVENT_ITLB_LOAD_MISSES:
        return costs->of[COST_FETCH_MISSES];
    case EVENT_BRANCH_MISSES:
        return costs->of[COST_CONDITIONAL_MISSES] + costs->of[COST_INDIRECT_MISSES];
    case EVENT_LOADS:
        return costs->of[COST_READS];
    case EVENT_STORES:
        return costs->of[COST_WRITES];
    case EVENT_BRANCHES:
        return costs->of[COST_CONDITIONALS] + costs->of[COST_INDIRECTS];
    default:
        return costs->of[COST_INSTRUCTIONS];
    }
}

static bool simulate(const Launcher *launcher, const Counting *counting, Count *count,
                     GError **error)
{
    bool models_tlbs = (counting->events & TLB_EVENTS) && !(counting->events & CACHE_EVENTS);
    EventSet left_out = KERNEL_EVENTS | (models_tlbs ? CACHE_EVENTS : TLB_EVENTS);

    Costs costs = { 0 };
    if (!valgrind_run(launcher, counting, models_tlbs ? tlbs : caches, count, &costs, error))
        return false;

    events_foreach(counting->events & ~left_out, event)
        tally_set(&count->tally, event, count_of(event, &costs));
    count->tally.simulated = count->tally.known;
    return true;
}

static bool probe(GError **error)
{
    return valgrind_engine.probe(error);
}

const Engine simulator_engine = { .name = "simulator", .probe = probe, .count = simulate };
