#include "worker/explain/blame/definitions.h"

#include "worker/explain/source_text.h"
#include "worker/reader/inside.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

#define MAX_HEADER_BYTES (64 << 20)

static Change *first_definition_in(const Changes *changes, const char *text)
{
    g_autoptr(GString) name = g_string_new(NULL);
    Change *change = NULL;
    while (!change && text_next_name(&text, name))
        change = g_hash_table_lookup(changes->definitions, name->str);
    return change;
}

/* In C, a source file's macros and static variables are its own. */
static bool is_private(const SourceFile *file, GStrv lines, const char *name)
{
    if (path_is_header(file->path) || g_str_has_suffix(file->path, ".rs"))
        return false;

    while (!text_has_name(*lines, name))
        lines++;
    return text_has_name(*lines, "static") || text_has_name(*lines, "define");
}

static void define_from_file(Changes *changes, SideName side, const SourceFile *file)
{
    if (!path_is_c_like(file->path))
        return;

    g_auto(GStrv) lines = changes_read_lines(side, file->path);
    guint count = g_strv_length(lines);

    for (guint i = 0; i < file->changes->len; i++) {
        Change *change = file->changes->pdata[i];
        for (guint number = change->start[side]; number < MIN(change->end[side], count + 1);
             number++) {
            bool matters = !change->is_inert && source_file_line(file, number)->is_code;
            char *name = matters ? text_defined_name(lines, number - 1) : NULL;
            change->is_definition |= name != NULL;
            change->is_private |= name && is_private(file, lines, name);
            if (name)
                g_hash_table_insert(changes->definitions, name, change);
        }
    }
}

static void keep_macro(const char *name, const char *body, void *data)
{
    g_ptr_array_add(data, g_strdup(name));
    g_ptr_array_add(data, g_strdup(body));
}

/* Names and bodies, by turns. */
static GPtrArray *list_macros(const Changes *changes)
{
    GPtrArray *macros = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) files = inside_list_checkout(SIDE_HEAD);
    size_t bytes = 0;

    for (GStrv file = files; *file && bytes < MAX_HEADER_BYTES; file++) {
        const char *path = checkout_name_of(*file);
        if (!path_is_header(path) && !g_hash_table_contains(changes->files[SIDE_HEAD], path))
            continue;

        g_auto(GStrv) lines = changes_read_lines(SIDE_HEAD, path);
        text_visit_macros(lines, keep_macro, macros);
        for (GStrv line = lines; *line; line++)
            bytes += strlen(*line) + 1;
    }
    return macros;
}

static void define_through_macros(Changes *changes)
{
    g_autoptr(GPtrArray) macros = list_macros(changes);

    for (int depth = 0, has_grown = true; has_grown && depth < 8; depth++) {
        has_grown = false;
        for (guint i = 0; i < macros->len; i += 2) {
            Change *change = g_hash_table_contains(changes->definitions, macros->pdata[i])
                                 ? NULL
                                 : first_definition_in(changes, macros->pdata[i + 1]);
            if (change)
                has_grown =
                    g_hash_table_insert(changes->definitions, g_strdup(macros->pdata[i]), change);
        }
    }
}

void definitions_find(Changes *changes)
{
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        GHashTableIter each;
        void *file;
        for (g_hash_table_iter_init(&each, changes->files[side]);
             g_hash_table_iter_next(&each, NULL, &file);)
            define_from_file(changes, side, file);
    }

    if (g_hash_table_size(changes->definitions) > 0)
        define_through_macros(changes);
}

Change *changes_used_by(const Changes *changes, SideName side, SourceFile *file, guint number)
{
    if (g_hash_table_size(changes->definitions) == 0)
        return NULL;

    if (!file->users) {
        file->users = g_hash_table_new(NULL, NULL);
        g_auto(GStrv) lines = changes_read_lines(side, file->path);
        for (guint i = 0; lines[i]; i++) {
            Change *change = first_definition_in(changes, lines[i]);
            if (change &&
                (!change->is_private || g_strcmp0(change_path(change, side), file->path) == 0))
                g_hash_table_insert(file->users, GUINT_TO_POINTER(i + 1), change);
        }
    }
    return g_hash_table_lookup(file->users, GUINT_TO_POINTER(number));
}
