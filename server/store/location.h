/* location.h - what --database names. No message repeats a URL, which may hold a password. */
#pragma once

#include "server/store/driver.h"

typedef struct {
    const Driver *driver;
    char *address; /* For the driver. */
    char *name;    /* For messages. */
} Location;

bool location_parse(const char *url, Location *location, GError **error);
void location_clear(Location *location);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Location, location_clear)
