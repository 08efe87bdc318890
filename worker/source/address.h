/* address.h - where a repository is: a URL, HOST:PATH, or a path on this machine. */
#pragma once

#include "core/error.h"

typedef enum {
    ADDRESS_LOCAL,
    ADDRESS_SSH,
    ADDRESS_OPEN, /* http, https or git: nothing of this machine's logs in. */
} AddressKind;

AddressKind address_kind(const char *address);

/* A submodule's full address, which may be given relative to its parent's. One that climbs out of
 * its host, or that could be read in two ways, is refused. */
char *address_resolve(const char *parent, const char *given, GError **error);

/* Whether scheme, user, host and port are the same, letter for letter. */
bool address_shares_origin(const char *address, const char *other);

/* Whether it is `prefix`, or lies under it. */
bool address_is_under(const char *address, const char *prefix);

/* Whether both are on this machine, and the first is within the folder that holds the other. */
bool address_is_beside(const char *address, const char *other);

/* Whether both are on this machine, and the first is the other repository or lies in it. */
bool address_is_within(const char *address, const char *other);
