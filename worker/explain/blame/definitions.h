/* definitions.h - changed lines that have no code of their own: macros, constants and tables.
 *
 * Their cost shows on the lines that name them, directly or through other macros.
 */
#pragma once

#include "worker/explain/blame/changes.h"

/* Fills in the changes' definitions. */
void definitions_find(Changes *changes);
