#include "worker/steps/hazards.h"

#include "worker/disk/files.h"
#include "worker/disk/seal.h"
#include "worker/explain/source_text.h"
#include "worker/sandbox/runner/sheet.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

/* In a layer, beside what the sandbox shows of it. */
#define HAZARDS_FILE "hazards"

#define MAX_SPARSENESS 64

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

/* In any layout, since generated code may not have been through gofmt. */
static bool imports_c(const char *text, size_t size)
{
    const char *end = text + size;

    for (const char *at = text; (at = memmem(at, end - at, "\"C\"", 3)); at += 3) {
        const char *before = at;
        while (before > text && is_one_of(before[-1], " \t("))
            before--;

        bool starts_line = before > text && is_one_of(before[-1], "\n;");
        bool follows_import = before - text >= 6 && memcmp(before - 6, "import", 6) == 0;
        if (follows_import || (starts_line && at + 3 < end && !is_one_of(at[3], ",:")))
            return true;
    }
    return false;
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

    return imports_c(text, size) &&
           (!strstr(folder, "/vendor/") || includes_more_than_headers(text, size));
}

static bool is_source(const char *name)
{
    return path_is_c_like(name) || g_str_has_suffix(name, ".s") || g_str_has_suffix(name, ".S");
}

bool hazards_in_file(const char *folder, const char *name, const char *text, size_t size)
{
    return size > 0 && is_source(name) && is_foreign_to_go(folder, name, text, size);
}

typedef struct {
    size_t root_length;
    time_t since;
    bool has_found;
} Search;

/* It costs a build nothing, and could take days to search. */
static bool is_mostly_holes(const struct stat *status)
{
    return status->st_size / MAX_SPARSENESS > (status->st_blocks + 1) * S_BLKSIZE;
}

static bool search_file(const FTSENT *entry, void *data)
{
    Search *search = data;
    bool is_wanted = entry->fts_info == FTS_F && entry->fts_statp->st_ctime >= search->since &&
                     is_source(entry->fts_name);
    search->has_found |= is_wanted && is_mostly_holes(entry->fts_statp);

    g_autoptr(GMappedFile) file =
        is_wanted && !search->has_found ? g_mapped_file_new(entry->fts_path, FALSE, NULL) : NULL;
    if (file)
        search->has_found |=
            hazards_in_file(entry->fts_path + search->root_length, entry->fts_name,
                            g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return !search->has_found;
}

static bool search_layer(const char *layer, time_t since)
{
    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    Search search = { strlen(checkout), since, false };
    files_walk(checkout, search_file, &search);
    return search.has_found;
}

void hazards_note(const char *layer, bool has_hazards)
{
    g_autofree char *file = g_build_filename(layer, HAZARDS_FILE, NULL);
    seal_write_file(file, has_hazards ? "1" : "0", 1, NULL);
}

bool hazards_in_layer(const char *layer)
{
    g_autofree char *file = g_build_filename(layer, HAZARDS_FILE, NULL);
    g_autofree char *note = seal_read_text(file);
    if (note)
        return *note == '1';

    bool has_hazards = search_layer(layer, 0);
    hazards_note(layer, has_hazards);
    return has_hazards;
}

bool hazards_were_generated(const char *layer)
{
    g_autofree char *note = g_build_filename(layer, HAZARDS_FILE, NULL);
    struct stat status = { 0 };
    stat(note, &status);
    return search_layer(layer, status.st_ctime);
}

static bool was_moved_or_removed(const Looks *looks, const char *path)
{
    g_autofree char *part = g_strdup(path);
    for (char *slash; (slash = strrchr(part, '/')); *slash = '\0')
        if (GPOINTER_TO_UINT(g_hash_table_lookup(looks->paths, part)) & LOOK_ALL)
            return true;
    return false;
}

/* Go keeps its own passing files in folders of that name. */
static gboolean is_passing_source(void *path, void *look, void *looks)
{
    if (!(GPOINTER_TO_UINT(look) & LOOK_READ) || strstr(path, "/go-build"))
        return false;
    if (files_is_within(path, CHECKOUT_INSIDE))
        return is_source(path) && was_moved_or_removed(looks, path);
    return g_str_has_suffix(path, ".go") &&
           (files_is_within(path, SCRATCH_FOLDER) || was_moved_or_removed(looks, path));
}

bool hazards_may_have_passed(const Looks *looks)
{
    return looks->is_unsure || looks->was_disturbed ||
           g_hash_table_find(looks->paths, is_passing_source, (void *)looks);
}
