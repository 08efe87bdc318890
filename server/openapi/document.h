/* document.h - the API's description in OpenAPI 3.1.
 *
 * It is the YAML files of this folder, merged, plus what the route table knows already: who may
 * call a route, the parameters of its path, and those query parameters, headers and replies that
 * common.yml describes.
 */
#pragma once

#include "server/http/routes.h"

json_t *openapi_document(GError **error);

/* The route's key under `paths`. */
char *openapi_path(const Route *route);
