#include "worker/steps/assembler_inputs.h"

#include "worker/explain/blame/source_text.h"
#include "worker/files.h"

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

static bool search_file(const FTSENT *entry, void *data)
{
    bool *is_found = data;
    const char *name = entry->fts_name;
    bool is_source =
        path_is_c_like(name) || g_str_has_suffix(name, ".s") || g_str_has_suffix(name, ".S");
    if (*is_found || entry->fts_info != FTS_F || entry->fts_statp->st_size == 0 || !is_source)
        return !*is_found;

    g_autoptr(GMappedFile) file = g_mapped_file_new(entry->fts_path, FALSE, NULL);
    const char *text = file ? g_mapped_file_get_contents(file) : "";
    size_t size = file ? g_mapped_file_get_length(file) : 0;

    *is_found = has_directive(text, size, ".include") || has_directive(text, size, ".incbin");
    return true;
}

bool checkout_has_assembler_inputs(const char *checkout)
{
    bool is_found = false;
    files_walk(checkout, search_file, &is_found);
    return is_found;
}
