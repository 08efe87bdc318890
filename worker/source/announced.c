/* announced.c - fetch a commit that a review system has announced. */
#include "worker/source/repository.h"
#include "worker/source/watchdog.h"

#define TRIES 6
#define FIRST_PAUSE (200 * G_TIME_SPAN_MILLISECOND)

bool source_fetch_announced(Source *source, const char *ref, const char *commit, GError **error)
{
    git_oid id;
    if (!is_valid_ref(ref) || git_oid_fromstr(&id, commit) < 0)
        return fail(error, ERROR_INVALID, "the review's ref or commit is malformed");

    /* A system may tell of a push before it has moved the review's ref. */
    for (int tries = 0; !git_odb_exists(source->objects, &id); tries++) {
        if (tries == TRIES)
            return fail(error, ERROR_NOT_FOUND, "%s does not hold the commit %.12s", ref, commit);
        if (tries > 0 && !remote_is_canceled(source->remote))
            g_usleep(FIRST_PAUSE << (tries - 1));
        if (!mirror_fetch_ref(source, ref, error))
            return false;
    }
    return true;
}
