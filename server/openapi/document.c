#include "server/openapi/document.h"

#include "core/embed.h"
#include "core/protocol.h"
#include "core/yaml.h"

#include <string.h>

EMBED(parts, BUILD_FOLDER "/openapi");

static json_t *convert(Yaml value, GError **error);

static bool read_member(Yaml value, void *object, GError **error)
{
    return json_object_set_new(object, value.key, convert(value, error)) == 0;
}

static bool read_item(Yaml value, void *array, GError **error)
{
    return json_array_append_new(array, convert(value, error)) == 0;
}

static json_t *convert(Yaml value, GError **error)
{
    const yaml_node_t *node = value.node;

    if (node->type == YAML_SCALAR_NODE) {
        const char *text = (const char *)node->data.scalar.value;
        bool is_plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        json_t *literal = is_plain ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
        return literal ? literal : json_string(text);
    }

    bool is_list = node->type == YAML_SEQUENCE_NODE;
    g_autoptr(json_t) result = is_list ? json_array() : json_object();
    bool is_read = is_list ? yaml_read_items(value, G_MAXSIZE, read_item, result, error)
                           : yaml_read_pairs(value, read_member, result, error);
    return is_read ? g_steal_pointer(&result) : NULL;
}

static bool merge_part(Yaml root, void *document, GError **error)
{
    g_autoptr(json_t) part = convert(root, error);
    return part && json_object_update_recursive(document, part) == 0;
}

char *openapi_path(const Route *route)
{
    bool is_below_prefix = g_str_has_prefix(route->pattern, API_PREFIX);
    const char *path = route->pattern + (is_below_prefix ? strlen(API_PREFIX) : 0);

    g_autoptr(GRegex) capture = g_regex_new(":([^/]+)", 0, 0, NULL);
    return g_regex_replace(capture, path, -1, 0, "{\\1}", 0, NULL);
}

static json_t *reference(const char *kind, const char *name)
{
    return json_pack("{s:s++}", "$ref", "#/components/", kind, name);
}

static bool has_parameter(const json_t *parameters, const char *name)
{
    for (size_t i = 0; i < json_array_size(parameters); i++)
        if (g_strcmp0(json_get_text(json_array_get(parameters, i), "name"), name) == 0)
            return true;
    return false;
}

/* `place` is where the route takes it: in the path, the query or a header. */
static void add_parameter(json_t *parameters, const json_t *common, const char *place,
                          const char *name)
{
    if (has_parameter(parameters, name))
        return;

    if (g_strcmp0(json_get_text(json_object_get(common, name), "in"), place) == 0)
        json_array_append_new(parameters, reference("parameters/", name));
    else if (g_str_equal(place, "path"))
        json_array_append_new(parameters,
                              json_pack("{s:s, s:s, s:b, s:{s:s}}", "name", name, "in", place,
                                        "required", true, "schema", "type", "string"));
}

static void add_parameters(json_t *operation, const Route *route, const json_t *common)
{
    json_t *parameters = json_open_member(operation, "parameters", json_array);

    g_auto(GStrv) segments = g_strsplit(route->pattern, "/", -1);
    for (char **segment = segments; *segment; segment++)
        if (**segment == ':')
            add_parameter(parameters, common, "path", *segment + 1);

    for (const char *const *name = route->parameters; name && *name; name++)
        add_parameter(parameters, common, "query", *name);

    if (g_str_equal(route->method, "GET"))
        add_parameter(parameters, common, "header", "If-None-Match");
    if (g_str_equal(route->method, "POST") && !(route->roles & ROLE_NOBODY))
        add_parameter(parameters, common, "header", "Idempotency-Key");
}

static void add_roles(json_t *operation, const Route *route)
{
    json_t *security = json_array();
    json_object_set_new(operation, "security", security);
    if (route->guard != GUARD_BY_TOKEN)
        return;

    for (Role role = ROLE_NOBODY; role <= ROLE_ADMIN; role <<= 1) {
        if (!(route->roles & role))
            continue;
        json_array_append_new(security, role == ROLE_NOBODY
                                            ? json_object()
                                            : json_pack("{s:[s]}", "token", role_name(role)));
    }
}

static void complete(json_t *document, const Route *route)
{
    g_autofree char *path = openapi_path(route);
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    json_t *operation =
        json_object_get(json_object_get(json_object_get(document, "paths"), path), method);
    if (!operation)
        return;

    add_parameters(operation, route,
                   json_object_get(json_object_get(document, "components"), "parameters"));
    add_roles(operation, route);

    json_t *responses = json_object_get(operation, "responses");
    if (g_str_equal(route->method, "GET"))
        json_object_set_new(responses, "304", reference("responses/", "NotModified"));
    json_object_set_new(responses, "4XX", reference("responses/", "Problem"));
    json_object_set_new(responses, "5XX", reference("responses/", "Problem"));
}

json_t *openapi_document(GError **error)
{
    g_autoptr(json_t) document = json_object();

    for (const char *part = parts; *part; part += strlen(part) + 1) {
        if (!yaml_read_document(part, strlen(part), merge_part, document, error)) {
            g_prefix_error(error, "the part '%.*s': ", (int)strcspn(part, "\n"), part);
            return NULL;
        }
    }

    for (const Route *route = routes; route->method; route++)
        complete(document, route);
    return g_steal_pointer(&document);
}
