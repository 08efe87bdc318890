/* route_find.c - match paths against the route table.
 *
 * A path is split before it is decoded, so %2F in a review's key is part of the key.
 */
#include "server/http/routes.h"

#include <string.h>

/* With `captures`, also keeps what stands for each :name, still encoded. */
static bool matches(const char *pattern, const char *path, GHashTable *captures)
{
    bool is_api = g_str_has_prefix(path, "/api/");

    while (*pattern) {
        if (*pattern == '*') {
            if (captures)
                g_hash_table_insert(captures, g_strdup("*"), g_strdup(path));
            return !is_api;
        }
        if (*pattern != ':') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }

        size_t name_length = strcspn(++pattern, "/"), length = strcspn(path, "/");
        if (length == 0)
            return false;
        if (captures)
            g_hash_table_insert(captures, g_strndup(pattern, name_length), g_strndup(path, length));
        pattern += name_length;
        path += length;
    }
    return !*path;
}

static bool take_captures(Request *request, GError **error)
{
    matches(request->route->pattern, request->path, request->captures);

    GHashTableIter captures;
    g_hash_table_iter_init(&captures, request->captures);
    for (void *encoded; g_hash_table_iter_next(&captures, NULL, &encoded);) {
        char *decoded = request_decode(encoded, error);
        if (!decoded)
            return false;
        g_hash_table_iter_replace(&captures, decoded);
    }
    return true;
}

bool route_find(Request *request, GError **error)
{
    const char *method = g_str_equal(request->method, "HEAD") ? "GET" : request->method;

    for (const Route *route = routes; route->method; route++) {
        if (g_str_equal(route->method, method) && matches(route->pattern, request->path, NULL)) {
            request->route = route;
            return take_captures(request, error);
        }
    }

    g_autofree char *methods = route_list_methods(request->path);
    if (!*methods)
        return fail(error, ERROR_NOT_FOUND, "there is nothing at %s", request->path);

    g_set_error(error, HTTP_ERROR, 405, "%s takes %s, not %s", request->path, methods, method);
    return false;
}

char *route_list_methods(const char *path)
{
    GString *methods = g_string_new(NULL);

    for (const Route *route = routes; route->method; route++)
        if (matches(route->pattern, path, NULL))
            g_string_append_printf(methods, "%s%s", methods->len ? ", " : "", route->method);
    return g_string_free(methods, FALSE);
}
