/* looks.c - keep the trail of what the program looks at. */
#include "worker/translator/paths.h"
#include "worker/translator/syscalls.h"
#include "worker/translator/world.h"

typedef struct {
    Tracker tracker;
    const Thread *thread;
} OwnTracker;

long trail_system_call(long number, long a, const void *b, void *c, long d)
{
    return sys(number, a, b, c, d);
}

static bool read_text(const Tracker *tracker, char text[TRAIL_PATH_SIZE], u64 address)
{
    if (!read_program_path(text, address))
        return false;

    path_make_real(((const OwnTracker *)tracker)->thread, text, true);
    return true;
}

void looks_note_call(const Thread *thread, const Call *call)
{
    if (!world->settings.wants_trail || !trail_follows(call->number))
        return;

    static KnownFolder known;
    OwnTracker own = { { &world->summary.trail, 0, read_text, needs_locks ? NULL : &known, NULL },
                       thread };
    trail_note_call(&own.tracker, call->number, call->arguments);
}
