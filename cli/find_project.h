/* find_project.h - which project a command means, when --project does not say. */
#pragma once

#include "worker/client/api.h"

/* That of the token, else the one with that repository, which may be NULL. */
char *find_project(Api *api, const char *repository, GError **error);

/* "/projects/NAME" and the rest. */
GString *project_path(const char *project, const char *rest);
