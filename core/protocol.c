#include "core/protocol.h"

#include <string.h>

static const struct {
    ErrorKind kind;
    int status;
} statuses[] = {
    { ERROR_UNAUTHORIZED, 401 }, { ERROR_FORBIDDEN, 403 }, { ERROR_NOT_FOUND, 404 },
    { ERROR_CONFLICT, 409 },     { ERROR_TOO_LARGE, 413 }, { ERROR_INVALID, 422 },
    { ERROR_UNAVAILABLE, 503 },
};

int status_of_error(ErrorKind kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        if (statuses[i].kind == kind)
            return statuses[i].status;
    return 500;
}

ErrorKind error_of_status(int status)
{
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        if (statuses[i].status == status)
            return statuses[i].kind;

    bool may_pass = status >= 500 || status == 408 || status == 429;
    return may_pass ? ERROR_UNAVAILABLE : ERROR_INVALID;
}

bool state_is_final(const char *state)
{
    return g_strcmp0(state, "queued") != 0 && g_strcmp0(state, "running") != 0;
}

const char *progress_outage(const char *progress)
{
    const char *found = progress ? strstr(progress, AWAITS_RETRY) : NULL;
    return found ? found + strlen(AWAITS_RETRY) : NULL;
}
