/* twins.h - variants that were meant to differ, and measured the same thing. */
#pragma once

#include "core/json.h"

/* `reports` maps each variant's name to its report. The notes go to `whole`. */
void twins_note(json_t *whole, json_t *reports);
