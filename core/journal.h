/* journal.h - lines of a daemon's log that have fields as well as words. */
#pragma once

#include "core/json.h"

/* The GLogField whose value is the line's json_t. */
#define JOURNAL_FIELDS "TARE_FIELDS"

/* Takes over `fields`, an object. The level is MESSAGE or WARNING. */
void journal_write(GLogLevelFlags level, const char *message, json_t *fields);
