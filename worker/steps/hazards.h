/* hazards.h - sources that make Go read files which its cache does not look at: headers and cgo,
 * of which it sees only a package's own folder. */
#pragma once

#include "worker/disk/looks.h"

#include <stdbool.h>
#include <stddef.h>

bool hazards_in_file(const char *folder, const char *name, const char *text, size_t size);

/* Searches the layer's checkout, unless what it has was noted. */
bool hazards_in_layer(const char *layer);
void hazards_note(const char *layer, bool has_hazards);

/* Searches what a build has written there since the note. */
bool hazards_were_generated(const char *layer);

/* Whether a build read a source that can no longer be searched, or may have. */
bool hazards_may_have_passed(const Looks *looks);
