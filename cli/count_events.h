/* count_events.h - `tare count --events`.
 *
 * The command's one run gives what the engine can count. Only simulations run it again.
 */
#pragma once

#include "cli/replay.h"
#include "core/json.h"
#include "worker/engines/engine.h"
#include "worker/explain/execution.h"

/* The engine of that name, or for NULL and "auto" the one that suits the events. */
const Engine *count_events_find_engine(const char *name, EventSet events, bool needs_profile,
                                       GError **error);

/* Whether the command may have to run again. */
bool count_events_may_repeat(EventSet events);

/* Simulates what the first run left unknown, and puts the events into the result, with "notes" on
 * those that have no count. `execution` may be NULL. */
void count_events_add(json_t *result, const Counting *counting, const Count *first,
                      const Execution *execution, Replay *replay);

/* The summary's lines for them. */
void count_events_print(const json_t *result);
