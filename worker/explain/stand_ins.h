/* stand_ins.h - notice a benchmark that runs the system's copy of a binary that the patch changes.
 *
 * It happens whenever a build forgets the library's path, and then every patch looks harmless.
 */
#pragma once

#include "worker/explain/execution.h"

/* The path of the system's library that ran in place of one of the `different` files, or NULL. */
const char *find_stand_in(const Execution *execution, const char *const *different);

/* The path of a program of the system's that ran and has one of these names, or NULL. */
const char *find_system_program(const Execution *execution, const char *const *names);
