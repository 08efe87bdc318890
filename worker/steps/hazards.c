#include "worker/steps/hazards.h"

#include "worker/explain/blame/source_text.h"
#include "worker/files.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

/* A directive stands apart, unlike the member in `options.include`. */
static bool has_directive(const char *text, size_t size, const char *directive)
{
    size_t length = strlen(directive);
    const char *end = text + size;

    for (const char *at = text; (at = memmem(at, end - at, directive, length)); at += length) {
        bool follows_escape = at - text >= 2 && at[-2] == '\\';
        if ((at == text || follows_escape || is_one_of(at[-1], " \t\n\";:")) && at + length < end &&
            is_one_of(at[length], " \t\\\""))
            return true;
    }
    return false;
}

static bool holds(const char *text, size_t size, const char *part)
{
    return memmem(text, size, part, strlen(part)) != NULL;
}

static int hazards_of_text(const char *name, const char *text, size_t size)
{
    if (g_str_has_suffix(name, ".go"))
        return holds(text, size, "import \"C\"") || holds(text, size, "\t\"C\"\n") ||
                       holds(text, size, "#include")
                   ? HAZARD_FOREIGN_GO
                   : 0;

    bool reads_more = has_directive(text, size, ".include") || has_directive(text, size, ".incbin");
    bool reaches_up = g_str_has_suffix(name, ".s") && holds(text, size, "#include");
    return (reads_more ? HAZARD_ASSEMBLER : 0) | (reaches_up ? HAZARD_FOREIGN_GO : 0);
}

static bool search_file(const FTSENT *entry, void *data)
{
    int *hazards = data;
    const char *name = entry->fts_name;
    bool is_source = path_is_c_like(name) || g_str_has_suffix(name, ".s") ||
                     g_str_has_suffix(name, ".S") || g_str_has_suffix(name, ".go");
    if (entry->fts_info != FTS_F || entry->fts_statp->st_size == 0 || !is_source)
        return true;

    g_autoptr(GMappedFile) file = g_mapped_file_new(entry->fts_path, FALSE, NULL);
    if (file)
        *hazards |=
            hazards_of_text(name, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return true;
}

int hazards_of_layer(const char *layer)
{
    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    int hazards = 0;
    files_walk(checkout, search_file, &hazards);
    return hazards;
}
