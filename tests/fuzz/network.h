/* network.h - what the targets for requests share. */
#pragma once

#include "server/http/request.h"

/* `query` may be NULL. */
bool add_query(Request *request, const char *query, GError **error);
