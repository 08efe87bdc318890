/* landing.h - have a review's landed commit measured. */
#pragma once

#include "server/reviews/system.h"

/* Following does that for the branches that it covers, and this for the others. */
void landing_measure(Transaction *transaction, const Site *site, const Review *review);
