/* harbormaster.h - a status on Phabricator is the answer to a build that asked for it. */
#pragma once

#include "server/reviews/system.h"

/* From the parameters of a build step's request. */
Hint harbormaster_read_request(const Request *request, GStringChunk *strings);

bool harbormaster_post_status(Site *site, Spot spot, const Status *status, GError **error);
