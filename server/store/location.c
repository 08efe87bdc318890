#include "server/store/location.h"

#include "core/strings.h"

#include <libpq-fe.h>
#include <string.h>

#define FORMS "postgresql://USER@HOST/NAME, sqlite:PATH or a path"

/* libpq would take the rest of such a password for the host or the port, and show it. */
#define MISPLACED_AT "://.*[/?@].*@"

/* libpq's other way to say it, which must not become a file's name. */
#define KEYWORDS "(^|\\s)(host|dbname|user|password)\\s*="

static bool parse_postgres(const char *url, Location *location, GError **error)
{
    bool is_url = g_str_has_prefix(url, "postgresql://") || g_str_has_prefix(url, "postgres://");
    PQconninfoOption *options = is_url ? PQconninfoParse(url, NULL) : NULL;
    PQconninfoFree(options);

    if (!options || g_regex_match_simple(MISPLACED_AT, url, REGEX_BYTES, 0))
        return fail(error, ERROR_INVALID,
                    "the PostgreSQL URL is malformed; write postgresql://USER:PASSWORD@HOST/NAME,"
                    " and percent-encode any @, /, ? or %% within those");

    *location = (Location){ &postgres_driver, g_strdup(url), g_strdup("the database") };
    return true;
}

bool location_parse(const char *url, Location *location, GError **error)
{
    const char *scheme = g_uri_peek_scheme(url);
    if (scheme && g_str_has_prefix(scheme, "postgres"))
        return parse_postgres(url, location, error);

    const char *path = url;
    if (g_strcmp0(scheme, "sqlite") == 0)
        path += strlen("sqlite:") + (g_str_has_prefix(url + strlen("sqlite:"), "//") ? 2 : 0);
    else if (strstr(url, "://") || g_regex_match_simple(KEYWORDS, url, REGEX_BYTES, 0))
        return fail(error, ERROR_INVALID, "--database takes " FORMS);

    if (!*path || g_str_equal(path, ":memory:"))
        return fail(error, ERROR_INVALID, "--database or TARE_DATABASE must name a file");

    char *absolute = g_canonicalize_filename(path, NULL);
    *location = (Location){ &sqlite_driver, absolute, g_strdup(absolute) };
    return true;
}

void location_clear(Location *location)
{
    g_free(location->address);
    g_free(location->name);
}
