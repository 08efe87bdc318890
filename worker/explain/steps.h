/* steps.h - a routine's instructions one by one, decoded, each with how often it ran. */
#pragma once

#include "core/event.h"
#include "worker/explain/execution.h"

typedef enum {
    FLOW_ONWARD,
    FLOW_BRANCH, /* A conditional jump. */
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_RETURN,
} Flow;

typedef struct {
    guint64 address;
    guint64 executions;
    guint64 target;      /* Of a direct branch, jump or call; else 0. */
    const guint8 *bytes; /* NULL if it could not be decoded: generated code, or not x86-64. */
    guint8 length;
    guint8 flow;    /* A Flow. */
    guint8 latency; /* In cycles, very roughly: enough to tell a division from an addition. */
    bool loads, stores;
} Step;

/* Those that ran, by address, each once. Their executions add up to the routine's instructions. */
GArray *routine_steps(const Routine *routine);

/* The instructions that load, that store, and that branch, jump, call or return. */
typedef struct {
    guint64 loads, stores, branches;
} Mix;

void mix_add(Mix *total, Mix more);
Mix step_mix(const Step *step);

/* Enters the mix, unless a twentieth or more of what ran cannot be decoded. */
void execution_tally(const Execution *execution, Tally *tally);
