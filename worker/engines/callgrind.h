/* callgrind.h - read the files that the Valgrind engine has Callgrind write. */
#pragma once

#include "worker/engines/profile.h"

/* Adds the file's instructions to the total, and to the profile if there is one. Returns false
 * if the file is cut short. */
bool callgrind_read(const char *text, size_t length, guint64 *total, Profile *profile);
