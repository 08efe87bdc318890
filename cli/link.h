/* link.h - a server and one of its projects, for the commands on results and history. */
#pragma once

#include "worker/client/api.h"

/* In seconds: long enough for a restart of the server. */
#define CLIENT_PATIENCE 30

typedef struct {
    char *project; /* If it is NULL when the link is opened, the token's. */
    Endpoint endpoint;
    Api *api;
} Link;

#define PROJECT_OPTION(link)                                                                       \
    { "project", 0, 0, G_OPTION_ARG_STRING, &(link).project, "The project (default: the token's)", \
      "NAME" }

bool link_open(Link *link, bool needs_token, GError **error);
void link_clear(Link *link);

/* A route below the project's. */
GString *link_path(const Link *link, const char *rest);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Link, link_clear)
