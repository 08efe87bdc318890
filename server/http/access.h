/* access.h - whether a request may go to its handler.
 *
 * A private project is the same 404 as one that does not exist, to all who may not see it.
 */
#pragma once

#include "server/http/request.h"

/* Sets the request's token, project and revision, or fails with 401, 403 or 404. */
bool access_admit(Request *request, GError **error);

/* Whether the token may see private projects: its own, or all if it is not scoped to one. */
bool access_sees_private(const Token *token);
