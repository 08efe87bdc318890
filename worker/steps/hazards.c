#include "worker/steps/hazards.h"

#include "worker/explain/blame/source_text.h"
#include "worker/files.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

/* In a layer, beside what the sandbox shows of it. */
#define HAZARDS_FILE "hazards"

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

/* A plain NAME.h is the toolchain's, or is met as a header in its own right. */
static bool includes_more_than_headers(const char *text, size_t size)
{
    static const char opening[] = "include \"";
    const char *end = text + size;

    for (const char *name = text; (name = memmem(name, end - name, opening, strlen(opening)));) {
        name += strlen(opening);
        const char *quote = memchr(name, '"', end - name);
        if (quote && (memchr(name, '/', quote - name) || memcmp(quote - 2, ".h", 2) != 0))
            return true;
    }
    return false;
}

/* A vendored package keeps its own C files beside it, where Go looks. */
static bool is_foreign_to_go(const char *folder, const char *name, const char *text, size_t size)
{
    if (!g_str_has_suffix(name, ".go"))
        return path_is_header(name) || includes_more_than_headers(text, size);

    bool uses_c = holds(text, size, "import \"C\"") || holds(text, size, "\t\"C\"\n") ||
                  holds(text, size, "\t\"C\"\r\n");
    return uses_c && (!strstr(folder, "/vendor/") || includes_more_than_headers(text, size));
}

static bool is_source(const char *name)
{
    return path_is_c_like(name) || g_str_has_suffix(name, ".s") || g_str_has_suffix(name, ".S");
}

int hazards_of_file(const char *folder, const char *name, const char *text, size_t size)
{
    if (size == 0 || !is_source(name))
        return 0;

    bool reads_more = has_directive(text, size, ".include") || has_directive(text, size, ".incbin");
    return (reads_more ? HAZARD_ASSEMBLER : 0) |
           (is_foreign_to_go(folder, name, text, size) ? HAZARD_FOREIGN_GO : 0);
}

typedef struct {
    size_t root_length;
    int hazards;
} Search;

static bool search_file(const FTSENT *entry, void *data)
{
    Search *search = data;
    g_autoptr(GMappedFile) file = entry->fts_info == FTS_F && is_source(entry->fts_name)
                                      ? g_mapped_file_new(entry->fts_path, FALSE, NULL)
                                      : NULL;
    if (file)
        search->hazards |=
            hazards_of_file(entry->fts_path + search->root_length, entry->fts_name,
                            g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return true;
}

void hazards_note(const char *layer, int hazards)
{
    g_autofree char *file = g_build_filename(layer, HAZARDS_FILE, NULL);
    files_replace(file, &(char){ (char)hazards }, 1);
}

int hazards_of_layer(const char *layer)
{
    g_autoptr(GMappedFile) note = files_map(layer, HAZARDS_FILE);
    if (note && g_mapped_file_get_length(note) == 1)
        return *g_mapped_file_get_contents(note);

    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    Search search = { strlen(checkout), 0 };
    files_walk(checkout, search_file, &search);
    hazards_note(layer, search.hazards);
    return search.hazards;
}
