#include "server/http/access.h"

#include "server/http/cookie.h"
#include "server/http/routes.h"
#include "server/http/throttle.h"

#include <string.h>

#define BEARER "Bearer "

static bool authenticate(Request *request, GError **error)
{
    const char *header = request_header(request, "Authorization");

    request->token = (Token){ .role = ROLE_NOBODY };
    if (!header)
        return cookie_authenticate(request, error);
    if (g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) != 0)
        return fail(error, ERROR_UNAUTHORIZED, "the Authorization header must be 'Bearer TOKEN'");

    g_autofree char *secret = g_strstrip(g_strdup(header + strlen(BEARER)));
    return store_find_token(request->transaction, secret, &request->token, error);
}

static bool check_role(const Request *request, GError **error)
{
    Role role = request->token.role;

    if (request->route->roles & role)
        return true;
    if (role == ROLE_NOBODY)
        return fail(error, ERROR_UNAUTHORIZED,
                    "this needs a token; send it as 'Authorization: Bearer TOKEN'");

    /* The lowest bit is the least role that may. */
    Role needed = 1 << g_bit_nth_lsf(request->route->roles, -1);
    return fail(error, ERROR_FORBIDDEN, "this needs a token with the %s role, not %s",
                role_name(needed), role_name(role));
}

static bool sees_private(const Token *token)
{
    return token->role & (ROLE_READER | ROLE_SUBMITTER | ROLE_ADMIN);
}

Sight access_sight(const Token *token)
{
    return sees_private(token) ? (Sight){ !token->project_id, token->project_id } : (Sight){ 0 };
}

/* `kind` and `name` are what the path asked for. */
static bool enter(Request *request, Project project, const char *kind, const char *name,
                  GError **error)
{
    const Token *token = &request->token;
    bool is_in_scope = !token->project_id || token->project_id == project.id;

    if (!project.id || !(project.is_public || (is_in_scope && sees_private(token))))
        return fail(error, ERROR_NOT_FOUND, "unknown %s '%s'%s", kind, name,
                    token->role == ROLE_NOBODY ? "; if it is private, send a token" : "");
    if (!is_in_scope && !(request->route->roles & ROLE_NOBODY))
        return fail(error, ERROR_FORBIDDEN, "the token is for another project");

    request->project_id = project.id;
    return true;
}

bool access_admit(Request *request, GError **error)
{
    const char *name = request_capture(request, "project");
    if (request->route->guard == GUARD_IN_HANDLER) {
        request->project_id = name ? store_find_project(request->transaction, name).id : 0;
        return throttle_admit(request, error);
    }

    if (!authenticate(request, error) || !throttle_admit(request, error) ||
        !check_role(request, error))
        return false;
    if (name)
        return enter(request, store_find_project(request->transaction, name), "project", name,
                     error);

    const char *id = request_capture(request, "revision");
    if (!id)
        return true;

    g_ascii_string_to_signed(id, 10, 1, G_MAXINT64, &request->revision_id, NULL);
    Project project = store_find_project_of_revision(request->transaction, request->revision_id);
    return enter(request, project, "revision", id, error);
}
