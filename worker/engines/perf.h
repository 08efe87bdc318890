/* perf.h - the engine that reads the CPU's own counters, and the kernel's.
 *
 * It also counts as many of Counting.events as fit into the one run. It does so even where its
 * probe fails for want of an instruction counter, and then counts no instructions.
 */
#pragma once

#include "worker/engines/engine.h"

extern const Engine perf_engine;

#define PERF_IS_LOCKED "the kernel's counters are locked; run: sysctl kernel.perf_event_paranoid=2"

/* Those of the events that this machine has a counter for, and lets us use. */
EventSet perf_countable(EventSet events);
