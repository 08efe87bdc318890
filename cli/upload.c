#include "cli/upload.h"

GString *upload_path(const Link *link, const char *format, const json_t *facts)
{
    static const char *const names[] = { "commit", "parent", "time",        "depth", "title",
                                         "author", "branch", "environment", "after" };

    GString *path = link_path(link, "/results");
    api_add_parameter(path, "from", format);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const json_t *value = json_object_get(facts, names[i]);
        g_autofree char *number = json_is_integer(value) ? json_print(value) : NULL;
        api_add_parameter(path, names[i], number ? number : json_string_value(value));
    }
    return path;
}

json_t *upload_send(const Link *link, const char *path, GBytes *file, GError **error)
{
    g_autoptr(json_t) summary = api_call(
        link->api, &(Call){ "POST", path, .patch = file, .patience = CLIENT_PATIENCE }, error);
    if (summary && !json_get_text(summary, "commit"))
        return fail_null(error, ERROR_UNAVAILABLE, "TARE_SERVER is not a tare server");
    return g_steal_pointer(&summary);
}
