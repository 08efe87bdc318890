/* directives.h - find what makes the assembler read a file, in preprocessed C or assembly. */
#pragma once

#include <stdbool.h>

/* It may err only towards yes, which costs one compilation. */
bool makes_assembler_read(const char *text, const char *end);
