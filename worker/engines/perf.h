/* perf.h - the engine that reads the CPU's own counters. */
#pragma once

#include "worker/engines/engine.h"

/* The engine's count, of any event: software events try this path where there is no hardware. */
bool perf_count_event(const Launcher *launcher, const Counting *counting, Counter event,
                      Count *count, GError **error);

/* Whether this machine lets us count the event in our own processes; if not, errno says why. */
bool perf_can_count(Counter event);
