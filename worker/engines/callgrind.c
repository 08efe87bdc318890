/* With the engine's options a file has no compression, and a cost line is "0xADDRESS COUNT". */
#include "worker/engines/callgrind.h"

#include <string.h>

typedef struct {
    Profile *profile;
    CodeFile *file;
    bool follows_call; /* Then the cost line is the callee's whole cost, which stands elsewhere. */
} Reader;

static void read_cost(Reader *reader, const char *line)
{
    char *rest;
    Block block = { .offset = g_ascii_strtoull(line, &rest, 16), .instructions = 1 };
    block.executions = g_ascii_strtoull(rest, NULL, 10);

    if (reader->file && !reader->follows_call && block.executions > 0)
        g_array_append_val(reader->file->blocks, block);
}

static void read_profile_line(Reader *reader, const char *line)
{
    if (g_str_has_prefix(line, "0x")) {
        read_cost(reader, line);
    } else if (g_str_has_prefix(line, "ob=")) {
        /* Valgrind knows the file only of a .text section, so this holds the PLT's stubs too. */
        const char *path = g_str_equal(line, "ob=???") ? "[stubs and generated code]" : line + 3;
        reader->file = profile_file(reader->profile, path);
        reader->file->has_addresses = true;
    }
    reader->follows_call = g_str_has_prefix(line, "calls=");
}

/* Returns false if the file is missing or cut short. */
static bool read_part(GVariant *file, Costs *costs, Profile *profile)
{
    size_t length = file ? g_variant_get_size(file) : 0;
    const char *text = file ? g_variant_get_data(file) : NULL;
    Reader reader = { .profile = profile };
    g_autoptr(GString) line = g_string_new(NULL);

    for (const char *end; length && (end = memchr(text, '\n', length)); text = end + 1) {
        length -= end + 1 - text;
        g_string_append_len(g_string_truncate(line, 0), text, end - text);

        if (g_str_has_prefix(line->str, "totals: ")) {
            char *rest = line->str + strlen("totals: ");
            for (size_t i = 0; i < COST_COUNT; i++)
                costs->of[i] += g_ascii_strtoull(rest, &rest, 10);
            return true;
        }
        if (profile)
            read_profile_line(&reader, line->str);
    }
    return false;
}

static bool log_says(GVariant *log, const char *words)
{
    return g_variant_get_size(log) > 0 &&
           memmem(g_variant_get_data(log), g_variant_get_size(log), words, strlen(words));
}

/* Each process has a log from its start, and a last part only if it ended under Valgrind. */
static const char *read_process(GHashTable *files, const char *log_name, Costs *costs,
                                Profile *profile)
{
    GVariant *log = g_hash_table_lookup(files, log_name);
    g_autofree char *last_part = g_strdup_printf("%ld.out", strtol(log_name, NULL, 10));

    if (log_says(log, "unhandled instruction"))
        return "it uses an instruction that Valgrind does not know, such as those of AVX-512";
    if (read_part(g_hash_table_lookup(files, last_part), costs, profile))
        return NULL;
    if (log_says(log, "debuginfo reader"))
        return "Valgrind cannot read its debug information; build it with -gdwarf-4";
    return "one of its processes was killed before Valgrind could write its count";
}

static GHashTable *unpack_files(GBytes *bundle)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    g_autoptr(GVariant) all =
        g_variant_new_from_bytes(G_VARIANT_TYPE(CALLGRIND_BUNDLE), bundle, TRUE);

    char *name;
    GVariant *content;
    GVariantIter each;
    g_variant_iter_init(&each, all);
    while (g_variant_iter_next(&each, "(^ay@ay)", &name, &content))
        g_hash_table_insert(files, name, content);
    return files;
}

const char *callgrind_read(GBytes *bundle, Costs *costs, Profile *profile)
{
    g_autoptr(GHashTable) files = unpack_files(bundle);
    const char *problem = NULL;
    guint processes = 0;

    GHashTableIter each;
    void *name, *file;
    g_hash_table_iter_init(&each, files);
    while (!problem && g_hash_table_iter_next(&each, &name, &file)) {
        if (g_str_has_suffix((char *)name, ".log")) {
            problem = read_process(files, name, costs, profile);
            processes++;
        } else if (!g_str_has_suffix((char *)name, ".out") && !read_part(file, costs, profile)) {
            problem = "a part of its count was cut short";
        }
    }
    return problem || processes > 0 ? problem : "Valgrind could not start it";
}
