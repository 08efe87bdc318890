/* yaml.h - read a YAML document into structs, by tables. Every error names its line. */
#pragma once

#include "core/error.h"

#include <yaml.h>

typedef struct {
    yaml_document_t *document;
    yaml_node_t *node;
    const char *key; /* What the value stands under, for messages. */
} Yaml;

/* Reads a value into `into`. */
typedef bool (*YamlReader)(Yaml value, void *into, GError **error);

typedef struct {
    const char *key;
    YamlReader read;
    size_t offset; /* Of what `read` fills, in the mapping's struct. */
    bool is_required;
} YamlField;

/* Parses the text, and gives its one document to `read`. */
bool yaml_read_document(const char *text, size_t length, YamlReader read, void *into,
                        GError **error);

/* `fields` ends with an empty one. Keys match in any letter case; one that is unknown or repeated
 * is an error, and one with no value is as good as absent. */
bool yaml_read_fields(Yaml mapping, const YamlField *fields, void *into, GError **error);

/* Calls `read` for each value of a mapping whose keys are the user's choice. */
bool yaml_read_pairs(Yaml mapping, YamlReader read, void *into, GError **error);

/* Calls `read` for each item. A lone piece of text is a list of one. */
bool yaml_read_items(Yaml list, size_t limit, YamlReader read, void *into, GError **error);

/* The text, borrowed from the document. */
const char *yaml_text(Yaml value, GError **error);

/* A YamlReader into a `char *`. */
bool yaml_read_text(Yaml value, void *into, GError **error);

void yaml_set_error(GError **error, Yaml value, const char *format, ...) G_GNUC_PRINTF(3, 4);

#define yaml_fail(...) (yaml_set_error(__VA_ARGS__), false)
