/* leased_parts.h - weigh a leased revision here, or hand it back in parts; and weigh such a part.
 */
#pragma once

#include "worker/leased.h"

/* Returns the job's outcome. */
json_t *leased_weigh_or_plan(Workshop *workshop, Lease *lease, const Weighing *weighing,
                             GError **error);

/* The sides that a part was planned for, wherever the branches in `spec` have moved since. */
Sides *leased_find_planned_sides(Source *source, const RevisionSpec *spec, const json_t *planned,
                                 GError **error);
