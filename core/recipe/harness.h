/* harness.h - better defaults for the harnesses whose own would give a wrong verdict.
 *
 * They are variables that the harness reads, so its command line wins. They become a part of the
 * benchmark's command, and so of its definition: no result from without them is compared.
 */
#pragma once

#include "core/formats/formats.h"

/* A new line of shell, which sets the defaults and then does what `run` does. The harness may be
 * NULL. */
char *harness_command(const ResultFormat *harness, const char *run);
