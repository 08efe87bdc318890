/* backlog.h - the limit on what one project may have waiting for workers. */
#pragma once

#include "server/http/request.h"

/* Call it for each revision that is about to be queued. Past the limit it is a 429. */
bool backlog_admit(Request *request, GError **error);
