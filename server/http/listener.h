/* listener.h - the socket that the server listens on. */
#pragma once

#include "core/error.h"

/* `place` is HOST:PORT or [IPV6]:PORT, where port 0 picks a free one. Sets `url` to how this
 * machine reaches the socket. Returns -1 if it fails. */
int listener_open(const char *place, char **url, GError **error);
