#include "core/yaml_limits.h"

#include <string.h>

#define MAX_DEPTH 32
#define MAX_ANCHORS 1000
#define MAX_ALIASES 10000
#define MAX_DIRECTIVES 100
#define MAX_EXPANDED_MIB 4

/* An anchor's size until its list or mapping has ended. */
#define ENDLESS (((size_t)MAX_EXPANDED_MIB << 20) + 1)

typedef struct {
    size_t start;
    size_t *anchor; /* Or NULL. */
} Level;

struct YamlTally {
    size_t size;         /* So far, with each alias written out. */
    GHashTable *anchors; /* From name to size. */
    GPtrArray *sizes;    /* Owns those. */
    guint aliases, depth;
    Level open[MAX_DEPTH];
};

YamlTally *yaml_tally_new(void)
{
    YamlTally *tally = g_new0(YamlTally, 1);
    tally->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tally->sizes = g_ptr_array_new_with_free_func(g_free);
    return tally;
}

void yaml_tally_free(YamlTally *tally)
{
    g_hash_table_unref(tally->anchors);
    g_ptr_array_unref(tally->sizes);
    g_free(tally);
}

static size_t *add_anchor(YamlTally *tally, const yaml_char_t *name, size_t size)
{
    if (!name)
        return NULL;

    size_t *kept = g_memdup2(&size, sizeof size);
    g_ptr_array_add(tally->sizes, kept);
    g_hash_table_insert(tally->anchors, g_strdup((const char *)name), kept);
    return kept;
}

static bool open_level(YamlTally *tally, const yaml_char_t *anchor, GError **error)
{
    if (tally->depth == MAX_DEPTH)
        return fail(error, ERROR_INVALID, "nested deeper than %d", MAX_DEPTH);

    tally->open[tally->depth++] = (Level){ tally->size++, add_anchor(tally, anchor, ENDLESS) };
    return true;
}

static void close_level(YamlTally *tally)
{
    Level level = tally->open[--tally->depth];
    if (level.anchor)
        *level.anchor = tally->size - level.start;
}

static bool count(YamlTally *tally, const yaml_event_t *event, GError **error)
{
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return open_level(tally, event->data.sequence_start.anchor, error);
    if (event->type == YAML_MAPPING_START_EVENT)
        return open_level(tally, event->data.mapping_start.anchor, error);

    if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT) {
        close_level(tally);
    } else if (event->type == YAML_SCALAR_EVENT) {
        tally->size += event->data.scalar.length + 1;
        add_anchor(tally, event->data.scalar.anchor, event->data.scalar.length + 1);
    } else if (event->type == YAML_ALIAS_EVENT) {
        const size_t *size = g_hash_table_lookup(tally->anchors, event->data.alias.anchor);
        tally->size += size ? *size : 0;
        tally->aliases++;
    }
    return true;
}

static bool check(const YamlTally *tally, GError **error)
{
    if (tally->sizes->len > MAX_ANCHORS || tally->aliases > MAX_ALIASES)
        return fail(error, ERROR_INVALID, "there are more than %d anchors or %d aliases",
                    MAX_ANCHORS, MAX_ALIASES);
    return tally->size < ENDLESS ||
           fail(error, ERROR_INVALID, "with its aliases written out, the file is over %d MiB",
                MAX_EXPANDED_MIB);
}

bool yaml_tally_add(YamlTally *tally, const yaml_event_t *event, GError **error)
{
    if (count(tally, event, error) && check(tally, error))
        return true;

    g_prefix_error(error, "line %zu: ", event->start_mark.line + 1);
    return false;
}

bool yaml_check_directives(const char *text, size_t length, GError **error)
{
    /* libyaml reads UTF-16 too. */
    static const char narrow[] = "%TAG", wide[] = "%\0T\0A\0G";

    int found = 0;
    for (size_t i = 0; i < length; i++)
        found +=
            (length - i >= sizeof narrow && memcmp(text + i, narrow, sizeof narrow - 1) == 0) ||
            (length - i >= sizeof wide && memcmp(text + i, wide, sizeof wide - 1) == 0);

    return found <= MAX_DIRECTIVES ||
           fail(error, ERROR_INVALID, "there are more than %d %%TAG directives", MAX_DIRECTIVES);
}
