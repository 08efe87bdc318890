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

/* A vendored package keeps its own C files beside it, where Go looks. */
static bool is_foreign_to_go(const char *path, const char *text, size_t size)
{
    if (g_str_has_suffix(path, ".go"))
        return !strstr(path, "/vendor/") &&
               (holds(text, size, "import \"C\"") || holds(text, size, "\t\"C\"\n"));
    return path_is_header(path) || holds(text, size, "#include \"..");
}

static int hazards_of_text(const char *path, const char *text, size_t size)
{
    bool reads_more = has_directive(text, size, ".include") || has_directive(text, size, ".incbin");
    return (reads_more ? HAZARD_ASSEMBLER : 0) |
           (is_foreign_to_go(path, text, size) ? HAZARD_FOREIGN_GO : 0);
}

static bool search_file(const FTSENT *entry, void *data)
{
    int *hazards = data;
    const char *name = entry->fts_name;
    bool is_source =
        path_is_c_like(name) || g_str_has_suffix(name, ".s") || g_str_has_suffix(name, ".S");
    if (entry->fts_info != FTS_F || entry->fts_statp->st_size == 0 || !is_source)
        return true;

    g_autoptr(GMappedFile) file = g_mapped_file_new(entry->fts_path, FALSE, NULL);
    if (file)
        *hazards |= hazards_of_text(entry->fts_path, g_mapped_file_get_contents(file),
                                    g_mapped_file_get_length(file));
    return true;
}

int hazards_of_layer(const char *layer)
{
    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    int hazards = 0;
    files_walk(checkout, search_file, &hazards);
    return hazards;
}
