#include "cli/find_project.h"

/* "host/owner/name", whether it is reached over HTTP or ssh. It holds no credentials. */
static char *identify(const char *url)
{
    /* What a repeat has taken it keeps, or a long run of slashes would exhaust the matcher. */
    g_autoptr(GRegex) regex =
        g_regex_new("^(?:\\w++://(?:[^/]*@)?+([^/]*?)(?::\\d++)?/|(?:[^/:]*@)?+([^/:]++):)?"
                    "/*+(.*?)/*+(?:\\.git)?/*+\\z",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

    g_autofree char *place = g_regex_replace(regex, url, -1, 0, "\\1\\2/\\3", 0, NULL);
    return g_ascii_strdown(place, -1);
}

static char *find_by_repository(Api *api, const char *repository, GError **error)
{
    g_autoptr(json_t) projects = api_list(api, "/projects", "projects", G_MAXSIZE, error);
    if (!projects)
        return NULL;

    g_autofree char *wanted = identify(repository);
    const char *found = NULL;
    size_t index;
    json_t *project;
    json_array_foreach(projects, index, project) {
        const char *url = json_get_text(project, "repository"),
                   *name = json_get_text(project, "name");
        g_autofree char *place = identify(url ? url : "");
        if (!g_str_equal(place, wanted))
            continue;
        if (found)
            return fail_null(error, ERROR_INVALID, "both '%s' and '%s' are of %s; give --project",
                             found, name, wanted);
        found = name;
    }

    return found
               ? g_strdup(found)
               : fail_null(error, ERROR_NOT_FOUND,
                           "no project that the token may see is of %s; add one, or give --project",
                           wanted);
}

char *find_project(Api *api, const char *repository, GError **error)
{
    g_autoptr(json_t) session = api_call(api, &(Call){ "GET", .path = "/session" }, error);
    if (!session)
        return NULL;

    const char *own = json_get_text(session, "project");
    if (own)
        return g_strdup(own);
    return repository ? find_by_repository(api, repository, error)
                      : fail_null(error, ERROR_INVALID, "--project is missing");
}

GString *project_path(const char *project, const char *rest)
{
    GString *path = g_string_new("/projects/");
    g_string_append_uri_escaped(path, project, NULL, FALSE);
    return g_string_append(path, rest);
}
