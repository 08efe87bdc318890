/* recipes.h - find the tare.yml that each side goes by, and the one that sets the thresholds. */
#pragma once

#include "worker/steps/job.h"

/* If there is nothing to go by, the report says why, and the sides have no recipe. */
bool recipes_read(Job *job, GError **error);

/* The same, and narrows them to the part that is being weighed. */
bool recipes_load(Job *job, GError **error);
