/* reuse.h - give the head the base's result, if the benchmark cannot tell them apart.
 *
 * A memo, kept with the base's build, holds what the base's runs have looked at: its setup, a
 * native run, and the counted ones. It is true of that very build, however unrepeatable builds may
 * be.
 */
#pragma once

#include "worker/steps/match.h"

/* Either finishes the match's counts and sets `is_reused`, or leaves the base set up and tried. */
bool reuse_try_base(Match *match, GError **error);

void reuse_keep_memo(const Match *match);
