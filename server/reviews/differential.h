/* differential.h - the code of a Phabricator revision: its diff, and those of the stack below. */
#pragma once

#include "server/reviews/system.h"

/* Fills in what the revision's latest diff says: receiver, target, base and the author's id. */
bool differential_read_diff(Site *site, const json_t *revision, Review *review, GError **error);

GBytes *differential_read_patch(Site *site, Review *review, GError **error);
