#include "worker/disk/looks.h"

#include "worker/disk/files.h"
#include "worker/disk/seal.h"

#include <string.h>

/* A saved record starts with one of these. Change them when trails come to hold more. */
#define SURE '1'
#define UNSURE '0'

Looks *looks_new(void)
{
    Looks *looks = g_new0(Looks, 1);
    looks->paths = files_new_table();
    return looks;
}

void looks_free(Looks *looks)
{
    g_hash_table_unref(looks->paths);
    g_free(looks);
}

static int looks_at(const Looks *looks, const char *path)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(looks->paths, path));
}

static void add_path(void *path, void *bits, void *data)
{
    Looks *looks = data;
    int known = looks_at(looks, path), all = known | GPOINTER_TO_INT(bits);
    if (all != known)
        g_hash_table_insert(looks->paths, g_strdup(path), GINT_TO_POINTER(all));
}

static void add_entries(Looks *looks, const char *entries, size_t size)
{
    const char *end = entries + size;
    for (const char *last; (last = memchr(entries, '\0', end - entries)); entries = last + 1)
        if (last > entries)
            add_path((char *)entries + 1, GINT_TO_POINTER((guchar)*entries), looks);
}

void looks_add_trail(Looks *looks, const Trail *trail)
{
    add_entries(looks, trail->entries, MIN(trail->size, TRAIL_ROOM));
    looks->is_unsure |= trail->is_unsure != 0;
    looks->was_disturbed |= trail->was_disturbed != 0;
}

void looks_add(Looks *looks, const Looks *more)
{
    looks->is_unsure |= !more || more->is_unsure;
    if (more)
        g_hash_table_foreach(more->paths, add_path, looks);
}

static bool is_seen(const Looks *looks, const char *path, Contrast contrast)
{
    static const int noticing[] = {
        [CONTRAST_CONTENT] = LOOK_ALL | LOOK_READ,
        [CONTRAST_STATUS] = LOOK_ALL | LOOK_READ | LOOK_STAT,
        [CONTRAST_ACCESS] = ~0,
        [CONTRAST_KIND] = ~0,
    };
    if (looks_at(looks, path) & noticing[contrast])
        return true;

    g_autofree char *folder = g_strdup(path);
    int wanted = LOOK_ALL | (contrast == CONTRAST_KIND ? LOOK_LIST : 0);
    for (char *slash; (slash = strrchr(folder, '/')); wanted = LOOK_ALL) {
        *slash = '\0';
        if (looks_at(looks, folder) & wanted)
            return true;
    }
    return false;
}

/* Every command starts in the checkout, without a call to take it there. */
static bool is_on_the_way_in(const char *path)
{
    return g_str_equal(path, "/tare") || g_str_equal(path, "/tare/src");
}

bool looks_meet(const Looks *looks, Contrasts *contrasts, GHashTable *met)
{
    bool has_met = looks->is_unsure;

    GHashTableIter each;
    void *path, *contrast;
    g_hash_table_iter_init(&each, contrasts);
    while ((met || !has_met) && g_hash_table_iter_next(&each, &path, &contrast)) {
        if (!is_seen(looks, path, GPOINTER_TO_INT(contrast)) && !is_on_the_way_in(path))
            continue;

        has_met = true;
        if (met)
            g_hash_table_add(met, g_strdup(path));
    }
    return has_met;
}

static void write_entry(void *path, void *bits, void *text)
{
    g_string_append_printf(text, "%c%s%c", GPOINTER_TO_INT(bits), (char *)path, '\0');
}

bool looks_save(const Looks *looks, const char *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_c(text, looks->is_unsure ? UNSURE : SURE);
    g_hash_table_foreach(looks->paths, write_entry, text);
    return seal_write_file(file, text->str, text->len, NULL);
}

Looks *looks_load(const char *file)
{
    g_autoptr(GBytes) bytes = seal_read_file(file);
    gsize size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (size == 0 || (*text != SURE && *text != UNSURE))
        return NULL;

    Looks *looks = looks_new();
    looks->is_unsure = *text == UNSURE;
    add_entries(looks, text + 1, size - 1);
    return looks;
}
