/* readers.h - one reader for each kind of lock file. */
#pragma once

#include "core/json.h"

/* From a package's name to the set of its versions, as JSON objects. A package may have several. */
typedef json_t Packages;

void packages_add(Packages *packages, const char *name, const char *version);

/* The text is UTF-8, without a byte-order mark. */
bool read_cargo_lock(const char *text, Packages *packages, GError **error);
bool read_go_mod(const char *text, Packages *packages, GError **error);
bool read_package_lock(const char *text, Packages *packages, GError **error);
