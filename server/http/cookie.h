/* cookie.h - the cookie of a browser that is signed in.
 *
 * SameSite keeps it from other sites' requests, but not from those of a neighbouring port or
 * subdomain. So a request that changes anything needs a header too, which a browser lets only this
 * server's own pages send.
 */
#pragma once

#include "server/http/request.h"

/* The session's secret, or NULL. */
char *cookie_read(const Request *request);

/* Sets the request's token if its cookie is good. One that has ended counts as none. */
bool cookie_authenticate(Request *request, GError **error);

/* Fails with 403 if another site's page could have sent the request. */
bool cookie_check_origin(const Request *request, GError **error);

/* NULL removes it. */
Reply *cookie_set(Reply *reply, const Request *request, const char *secret);
