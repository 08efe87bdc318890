#include "worker/explain/blame/changes.h"

#include "worker/explain/blame/definitions.h"
#include "worker/explain/blame/source_text.h"
#include "worker/files.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

static void change_free(void *data)
{
    Change *change = data;
    g_ptr_array_unref(change->lines);
    g_free(change);
}

static void changed_line_free(void *data)
{
    ChangedLine *line = data;
    json_decref(line->costs);
    g_free(line);
}

static void source_file_free(void *data)
{
    SourceFile *file = data;
    g_free(file->path);
    g_ptr_array_unref(file->changes);
    g_hash_table_unref(file->changed);
    g_clear_pointer(&file->users, g_hash_table_unref);
    g_free(file);
}

SideName changed_line_side(const ChangedLine *line)
{
    return line->diff->origin == '+' ? SIDE_HEAD : SIDE_BASE;
}

guint changed_line_number(const ChangedLine *line)
{
    return changed_line_side(line) == SIDE_HEAD ? line->diff->new_line : line->diff->old_line;
}

const char *change_path(const Change *change, SideName side)
{
    return side == SIDE_HEAD ? change->file->new_path : change->file->old_path;
}

const char *change_last_path(const Change *change)
{
    return change->file->new_path ? change->file->new_path : change->file->old_path;
}

ChangedLine *source_file_line(const SourceFile *file, guint number)
{
    return g_hash_table_lookup(file->changed, GUINT_TO_POINTER(number));
}

static SourceFile *source_file(Changes *changes, SideName side, const char *path)
{
    SourceFile *file = g_hash_table_lookup(changes->files[side], path);
    if (!file) {
        file = g_new(SourceFile, 1);
        *file =
            (SourceFile){ g_strdup(path), g_ptr_array_new(), g_hash_table_new(NULL, NULL), NULL };
        g_hash_table_insert(changes->files[side], file->path, file);
    }
    return file;
}

static Change *start_change(Changes *changes, const DiffFile *file, const guint next[2])
{
    Change *change = g_new(Change, 1);
    *change = (Change){ .index = changes->all->len,
                        .file = file,
                        .lines = g_ptr_array_new(),
                        .start = { next[SIDE_BASE], next[SIDE_HEAD] },
                        .end = { next[SIDE_BASE], next[SIDE_HEAD] } };
    g_ptr_array_add(changes->all, change);

    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++)
        if (change_path(change, side))
            g_ptr_array_add(source_file(changes, side, change_path(change, side))->changes, change);
    return change;
}

static void add_line(Changes *changes, Change *change, const DiffLine *diff)
{
    ChangedLine *line = g_new(ChangedLine, 1);
    *line = (ChangedLine){ .diff = diff, .change = change, .index = changes->lines->len };
    g_ptr_array_add(changes->lines, line);
    g_ptr_array_add(change->lines, line);

    SideName side = changed_line_side(line);
    change->end[side]++;
    g_hash_table_insert(source_file(changes, side, change_path(change, side))->changed,
                        GUINT_TO_POINTER(changed_line_number(line)), line);
}

static void add_hunk(Changes *changes, const DiffFile *file, const DiffHunk *hunk)
{
    guint next[2] = { hunk->old_start + !hunk->old_count, hunk->new_start + !hunk->new_count };
    Change *change = NULL;

    for (guint i = 0; i < hunk->lines->len; i++) {
        const DiffLine *line = &g_array_index(hunk->lines, DiffLine, i);
        if (line->origin == ' ')
            change = NULL;
        else
            add_line(changes, change ? change : (change = start_change(changes, file, next)), line);

        next[SIDE_BASE] += line->origin != '+';
        next[SIDE_HEAD] += line->origin != '-';
    }
}

static void judge(Change *change)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);

    for (guint i = 0; i < change->lines->len; i++) {
        ChangedLine *line = change->lines->pdata[i];
        GString *code = changed_line_side(line) == SIDE_HEAD ? after : before;
        size_t length = code->len;
        text_append_code(code, line->diff->text);
        line->is_code =
            strpbrk(code->str + length, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS) != NULL;
    }

    /* Elsewhere, as in Python or a benchmark's input, spacing may mean something. */
    const char *path = change_last_path(change);
    change->is_inert = (path_is_compiled(path) || path_is_header(path) || before->len == 0) &&
                       g_string_equal(before, after);
}

Changes *changes_new(Diff *diff, const char *base_layer, const char *head_layer)
{
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){
        .diff = diff,
        .all = g_ptr_array_new_with_free_func(change_free),
        .lines = g_ptr_array_new_with_free_func(changed_line_free),
        .layers = { g_strdup(base_layer), g_strdup(head_layer) },
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        changes->files[side] =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, source_file_free);
        changes->resolved[side] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }

    for (guint i = 0; i < diff->files->len; i++) {
        const DiffFile *file = diff->files->pdata[i];
        for (guint j = 0; j < file->hunks->len; j++)
            add_hunk(changes, file, file->hunks->pdata[j]);
    }

    for (guint i = 0; i < changes->all->len; i++)
        judge(changes->all->pdata[i]);
    definitions_find(changes);
    return changes;
}

void changes_free(Changes *changes)
{
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        g_hash_table_unref(changes->resolved[side]);
        g_hash_table_unref(changes->files[side]);
        g_free(changes->layers[side]);
    }

    g_hash_table_unref(changes->definitions);
    g_ptr_array_unref(changes->lines);
    g_ptr_array_unref(changes->all);
    diff_free(changes->diff);
    g_free(changes);
}

/* A build may copy its sources elsewhere, or have the compiler rewrite the start of each path. */
static SourceFile *resolve(Changes *changes, SideName side, const char *path)
{
    if (g_str_has_prefix(path, CHECKOUT_INSIDE "/"))
        return source_file(changes, side, path + strlen(CHECKOUT_INSIDE "/"));
    if (files_is_within(path, "/usr") || files_is_within(path, "/rustc"))
        return NULL;

    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
        SourceFile *file = g_hash_table_lookup(changes->files[side], tail);
        if (file && file->changes->len > 0)
            return file;
    }
    return NULL;
}

SourceFile *changes_find_file(Changes *changes, SideName side, const char *path)
{
    void *file = NULL;
    if (path && !g_hash_table_lookup_extended(changes->resolved[side], path, NULL, &file)) {
        file = resolve(changes, side, path);
        g_hash_table_insert(changes->resolved[side], g_strdup(path), file);
    }
    return file;
}
