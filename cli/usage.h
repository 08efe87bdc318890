/* usage.h - `tare --help`, and the answer to any other line that names no command.
 *
 * packaging/ makes the man page and the shells' completions from this text and from each command's
 * own --help.
 */
#pragma once

#include "cli/cli.h"

/* A row without a name heads a group, and an empty row ends the table. */
typedef struct {
    const char *name; /* One word, or two. */
    const char *purpose;
    int (*run)(int argc, char **argv, GError **error);
} Command;

ExitStatus usage_answer(const Command *commands, char **arguments, bool wants_help);
