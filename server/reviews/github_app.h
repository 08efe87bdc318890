/* github_app.h - be a GitHub App: sign as it, and keep its installation's tokens fresh.
 *
 * The site's memory holds `api_token`, and `git_token`, which can only read the repository.
 */
#pragma once

#include "server/reviews/site.h"

bool github_app_key_is_valid(const char *pem);

/* Sets the site's authorization, with new tokens if the old ones are past half their life. */
bool github_app_sign_in(Site *site, GError **error);

bool github_app_check_rights(Site *site, GError **error);
