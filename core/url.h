/* url.h - the addresses of web servers. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define URL_SITE_RULE \
    "must be an http or https URL of up to 128 characters, without credentials, spaces or a query"

/* Whether it keeps that rule, so that a path can follow it and any markup can hold it. */
bool url_is_site(const char *url);

char *url_without_slash(const char *url);

/* Whether its host is this machine, as far as its spelling tells. */
bool url_is_loopback(const char *url);

/* Whether scheme, host and port are the same. */
bool url_has_same_origin(const char *url, const char *other);
