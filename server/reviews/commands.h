/* commands.h - /tare run, /tare cancel and /tare accept, from people with write access. */
#pragma once

#include "server/reviews/system.h"

typedef struct {
    const char *by;
    const char *verb; /* In lower case. */
    const char *rest;
    int patch_set;
} Order;

/* Whether the system or the project's settings let the person write. */
bool person_may_write(Site *site, Person *person, bool *may, GError **error);

/* Adds an Order for each command in the comments after `*seen`, which it moves on. `orders` may
 * be NULL, to pass over them. */
bool commands_read(Site *site, const char *review, gint64 *seen, GArray *orders, GError **error);

/* Acts on the review's latest revision. The error is the answer for its author. */
bool command_obey(Transaction *transaction, const json_t *review, const Order *order,
                  GError **error);
