/* simulator.h - events for machines with no counter for them, from Cachegrind's models of caches
 * and of a branch predictor. The models are the same on every machine. */
#pragma once

#include "worker/engines/engine.h"

/* Simulates as many of Counting.events as one run can, which is at least one unless they are all
 * the kernel's. It is for events alone, so engine_find does not offer it. */
extern const Engine simulator_engine;
