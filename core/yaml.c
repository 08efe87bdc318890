#include "core/yaml.h"

#include "core/yaml_limits.h"

#include <string.h>

#define MAX_TEXT 65536

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

void yaml_set_error(GError **error, Yaml value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    error_set(error, ERROR_INVALID, "line %zu: %s", value.node->start_mark.line + 1, message);
}

static void start(yaml_parser_t *parser, const char *text, size_t length)
{
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)(length ? text : ""), length);
}

/* What editors and web pages leave in a file, and libyaml has no words for. */
static const char *hint(const yaml_parser_t *parser)
{
    const unsigned char *at = parser->buffer.pointer, *start = parser->input.string.start;

    if (at && *at == '\t')
        return "; indent with spaces, not tabs";
    if (at && *at == '`')
        return "; remove the Markdown fence, or quote the text";
    if (memmem(start, parser->input.string.end - start, "\u00A0", strlen("\u00A0")))
        return "; the file has a no-break space, which is no space to YAML";
    return "";
}

static bool fail_to_parse(const yaml_parser_t *parser, const char *text, GError **error)
{
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += text[i] == '\n';

    return fail(error, ERROR_INVALID, "line %zu: %s%s", line,
                parser->problem ? parser->problem : "malformed YAML", hint(parser));
}

static bool check_syntax(const char *text, size_t length, GError **error)
{
    g_auto(yaml_parser_t) parser;
    start(&parser, text, length);

    g_autoptr(YamlTally) tally = yaml_tally_new();
    for (yaml_event_t event; yaml_parser_parse(&parser, &event);) {
        yaml_event_type_t type = event.type;
        bool is_within_limits = yaml_tally_add(tally, &event, error);
        yaml_event_delete(&event);

        if (!is_within_limits)
            return false;
        if (type == YAML_STREAM_END_EVENT)
            return true;
    }
    return fail_to_parse(&parser, text, error);
}

static bool is_null(const yaml_node_t *node)
{
    static const char *const spellings[] = { "", "~", "null", "Null", "NULL", NULL };

    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           g_strv_contains(spellings, (char *)node->data.scalar.value);
}

bool yaml_read_document(const char *text, size_t length, YamlReader read, void *into,
                        GError **error)
{
    if (!yaml_check_directives(text, length, error) || !check_syntax(text, length, error))
        return false;

    g_auto(yaml_parser_t) parser;
    start(&parser, text, length);

    for (bool is_read = false;;) {
        g_auto(yaml_document_t) document = { 0 };
        if (!yaml_parser_load(&parser, &document))
            return fail_to_parse(&parser, text, error);

        Yaml root = { &document, yaml_document_get_root_node(&document), "the file" };
        if (!root.node)
            return is_read || fail(error, ERROR_INVALID, "the file is empty");
        if (is_null(root.node))
            continue;
        if (is_read)
            return yaml_fail(error, root, "a second document starts here; remove the '---'");
        if (!read(root, into, error))
            return false;
        is_read = true;
    }
}

static Yaml child(Yaml parent, int index, const char *key)
{
    return (Yaml){ parent.document, yaml_document_get_node(parent.document, index), key };
}

const char *yaml_text(Yaml value, GError **error)
{
    const yaml_node_t *node = value.node;

    if (node->type != YAML_SCALAR_NODE)
        yaml_set_error(error, value, "%s must be text, not a %s; quotes may help", value.key,
                       node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
    else if (node->data.scalar.length > MAX_TEXT)
        yaml_set_error(error, value, "%s is longer than %d bytes", value.key, MAX_TEXT);
    else if (strlen((char *)node->data.scalar.value) != node->data.scalar.length)
        yaml_set_error(error, value, "%s holds a NUL character", value.key);
    else
        return (char *)node->data.scalar.value;
    return NULL;
}

bool yaml_read_text(Yaml value, void *into, GError **error)
{
    char **text = into;
    *text = g_strdup(yaml_text(value, error));
    return *text && (*g_strstrip(*text) || yaml_fail(error, value, "%s is empty", value.key));
}

typedef bool (*PairReader)(Yaml key, Yaml value, void *data, GError **error);

static bool read_each_pair(Yaml mapping, PairReader read, void *data, GError **error)
{
    if (mapping.node->type != YAML_MAPPING_NODE)
        return yaml_fail(error, mapping, "expected 'key: value' pairs in %s", mapping.key);

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const yaml_node_pair_t *pair = mapping.node->data.mapping.pairs.start;

    for (; pair < mapping.node->data.mapping.pairs.top; pair++) {
        Yaml key = child(mapping, pair->key, "a key");
        const char *name = yaml_text(key, error);
        if (!name)
            return false;
        if (!g_hash_table_add(seen, g_ascii_strdown(name, -1)))
            return yaml_fail(error, key, "'%s' stands twice in %s", name, mapping.key);
        if (!read(key, child(mapping, pair->value, name), data, error))
            return false;
    }
    return true;
}

typedef struct {
    const YamlField *fields;
    YamlReader read;
    void *into;
    guint64 found; /* A bit for each field. */
} Filling;

static bool read_field(Yaml key, Yaml value, void *data, GError **error)
{
    Filling *filling = data;
    g_autoptr(GString) keys = g_string_new(NULL);

    for (const YamlField *field = filling->fields; field->key; field++) {
        g_string_append_printf(keys, "%s%s", keys->len ? ", " : "", field->key);
        if (g_ascii_strcasecmp(value.key, field->key) != 0)
            continue;
        if (is_null(value.node))
            return true;

        filling->found |= 1ULL << (field - filling->fields);
        return field->read(value, (char *)filling->into + field->offset, error);
    }
    return yaml_fail(error, key, "unknown key '%s'; the keys here are %s", value.key, keys->str);
}

bool yaml_read_fields(Yaml mapping, const YamlField *fields, void *into, GError **error)
{
    Filling filling = { .fields = fields, .into = into };
    if (!read_each_pair(mapping, read_field, &filling, error))
        return false;

    for (size_t i = 0; fields[i].key; i++)
        if (fields[i].is_required && !(filling.found >> i & 1))
            return yaml_fail(error, mapping, "'%s' is missing", fields[i].key);
    return true;
}

static bool read_value(Yaml key G_GNUC_UNUSED, Yaml value, void *data, GError **error)
{
    const Filling *filling = data;
    return filling->read(value, filling->into, error);
}

bool yaml_read_pairs(Yaml mapping, YamlReader read, void *into, GError **error)
{
    return read_each_pair(mapping, read_value, &(Filling){ .read = read, .into = into }, error);
}

bool yaml_read_items(Yaml list, size_t limit, YamlReader read, void *into, GError **error)
{
    if (list.node->type == YAML_SCALAR_NODE)
        return read(list, into, error);
    if (list.node->type != YAML_SEQUENCE_NODE)
        return yaml_fail(error, list, "%s must be a list; start each item with '- '", list.key);

    const yaml_node_item_t *item = list.node->data.sequence.items.start;
    const yaml_node_item_t *end = list.node->data.sequence.items.top;
    if ((size_t)(end - item) > limit)
        return yaml_fail(error, list, "%s has more than %zu items", list.key, limit);

    for (; item < end; item++)
        if (!read(child(list, *item, list.key), into, error))
            return false;
    return true;
}
