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

bool callgrind_read(const char *text, size_t length, Costs *costs, Profile *profile)
{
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
