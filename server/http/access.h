/* access.h - whether a request may go to its handler.
 *
 * A private project is the same 404 as one that does not exist, to all who may not see it.
 */
#pragma once

#include "server/http/request.h"

/* Sets the request's token, project and revision, or fails with 401, 403 or 404. */
bool access_admit(Request *request, GError **error);

Sight access_sight(const Token *token);
