/* conduit.h - call the API of Phabricator and Phorge. Each function takes over its parameters. */
#pragma once

#include "server/reviews/site.h"

/* The call's result, which may be JSON's null. */
const json_t *conduit_call(Site *site, const char *method, json_t *parameters, GError **error);

/* The `data` of every page. */
const json_t *conduit_list(Site *site, const char *method, json_t *parameters, GError **error);

/* The first object whose `constraint`, such as "phids", is the value; JSON's null if none is. */
const json_t *conduit_find(Site *site, const char *method, const char *constraint, json_t *value,
                           GError **error);
