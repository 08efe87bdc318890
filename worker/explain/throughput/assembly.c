#include "worker/explain/throughput/assembly.h"

#include <string.h>

/* Stands between pieces of code. It traps, so no path that we make holds it. */
#define SEPARATOR_CODE "[0xcc]\n"
#define SEPARATOR "int3"

/* llvm-mca would count each of these as an instruction, and none changes what one costs. */
static bool is_idle_prefix(const char *word)
{
    static const char *const prefixes[] = { "cs",      "ds",       "es",       "ss",
                                            "data16",  "rex64",    "addr32",   "bnd",
                                            "notrack", "xacquire", "xrelease", NULL };
    return g_strv_contains(prefixes, word);
}

static bool is_prefix(const char *word)
{
    return g_str_equal(word, "lock") || g_str_equal(word, "rep") || g_str_equal(word, "repne");
}

bool assembly_append(GString *assembly, const char *line)
{
    g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
    bool has_mnemonic = false;

    for (GStrv word = words; *word; word++) {
        if (!**word || (!has_mnemonic && is_idle_prefix(*word)))
            continue;
        has_mnemonic |= !is_prefix(*word);
        g_string_append_printf(assembly, "%s ", *word);
    }

    if (has_mnemonic)
        assembly->str[assembly->len - 1] = '\n';
    return has_mnemonic;
}

static guint count_lines(const char *text)
{
    guint count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

GPtrArray *assembly_of_codes(Llvm *llvm, const Target *target, const GPtrArray *codes,
                             GError **error)
{
    g_autoptr(GString) input = g_string_new(NULL);
    for (guint i = 0; i < codes->len; i++)
        g_string_append_printf(input, "%s" SEPARATOR_CODE, (char *)codes->pdata[i]);

    g_autofree char *listing = llvm_run(
        llvm, "llvm-mc", target, (const char *[]){ "--disassemble", NULL }, input->str, error);
    if (!listing)
        return NULL;

    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) assembly = g_string_new(NULL);

    for (char *rest = listing, *line; (line = strsep(&rest, "\n")) && texts->len < codes->len;) {
        line[strcspn(line, "#")] = '\0';
        if (g_str_equal(g_strstrip(line), SEPARATOR)) {
            bool is_whole = count_lines(assembly->str) == count_lines(codes->pdata[texts->len]);
            g_ptr_array_add(texts, is_whole ? g_strdup(assembly->str) : NULL);
            g_string_truncate(assembly, 0);
        } else if (*line != '.') {
            assembly_append(assembly, line);
        }
    }

    g_ptr_array_set_size(texts, (int)codes->len);
    return texts;
}

GStrv assembly_instructions(const char *assembly)
{
    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    g_autoptr(GStrvBuilder) instructions = g_strv_builder_new();

    for (GStrv line = lines; *line; line++)
        if (**line && **line != '#')
            g_strv_builder_add(instructions, *line);
    return g_strv_builder_end(instructions);
}
