#include "cli/link.h"

#include "cli/find_project.h"

bool link_open(Link *link, bool needs_token, GError **error)
{
    return (needs_token ? endpoint_from_environment : endpoint_for_reading)(&link->endpoint,
                                                                            error) &&
           (link->api = api_new(&link->endpoint, NULL, error)) &&
           (link->project || (link->project = find_project(link->api, NULL, error)));
}

void link_clear(Link *link)
{
    g_clear_pointer(&link->api, api_free);
    g_free(link->project);
}

GString *link_path(const Link *link, const char *rest)
{
    return project_path(link->project, rest);
}
