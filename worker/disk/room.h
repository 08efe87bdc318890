/* room.h - whether a disk is full.
 *
 * Many programs ignore a write that failed, and end well with half of their output. So a disk
 * counts as full while it still has a reserve, and nothing that was made then is believed.
 */
#pragma once

#include "core/error.h"

typedef enum {
    ROOM_NONE,  /* Less than the reserve, of bytes or of inodes. */
    ROOM_SHORT, /* Less than twice that: too little to begin a job. */
    ROOM_AMPLE,
} Room;

Room room_in(const char *folder);

/* Returns false. */
bool room_fail(GError **error);

/* Whether a full disk or quota led to the error, be it ours, a library's or a program's. */
bool room_is_cause(const GError *error);
