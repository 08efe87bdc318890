/* journal.h - write a daemon's log to stderr: text for a terminal, else a line of JSON each. */
#pragma once

#include <glib.h>

/* --log-format */
void journal_add_options(GOptionContext *context);

/* Takes over g_message and journal_write. */
void journal_begin(void);
