/* describe_api - print the route table and the OpenAPI document, as JSON. */
#include "server/openapi/document.h"

#include <stdio.h>

static json_t *describe(const Route *route)
{
    json_t *parameters = json_array(), *roles = json_array();
    for (const char *const *name = route->parameters; name && *name; name++)
        json_array_append_new(parameters, json_string(*name));
    for (Role role = ROLE_NOBODY; role <= ROLE_ADMIN; role <<= 1)
        if (route->roles & role)
            json_array_append_new(roles, json_string(role_name(role)));

    g_autofree char *path = openapi_path(route);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:b, s:b, s:b}", "method", route->method, "pattern",
                     route->pattern, "path", path, "parameters", parameters, "roles", roles,
                     "takes_body", route->body != BODY_NONE, "is_open", route->guard == GUARD_NONE,
                     "checks_sender", route->guard == GUARD_IN_HANDLER);
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) document = openapi_document(&error);
    if (!document) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }

    json_t *table = json_array();
    for (const Route *route = routes; route->method; route++)
        json_array_append_new(table, describe(route));

    g_autoptr(json_t) both = json_pack("{s:o, s:O}", "routes", table, "document", document);
    return json_dumpf(both, stdout, 0);
}
