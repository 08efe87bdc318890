/* assembler_inputs.h - find sources that have the assembler read other files.
 *
 * ccache does not see those files, and would give the base's object after a change to one.
 */
#pragma once

#include <stdbool.h>

bool checkout_has_assembler_inputs(const char *checkout);
