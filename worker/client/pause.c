#include "worker/client/pause.h"

#define SLICE (50 * G_TIME_SPAN_MILLISECOND)

bool pause_unless(const atomic_bool *stop, GTimeSpan time)
{
    for (; time > 0 && !(stop && *stop); time -= SLICE)
        g_usleep(MIN(time, SLICE));
    return !(stop && *stop);
}
