#include "worker/explain/blame/changes.h"

#include "worker/disk/files.h"
#include "worker/explain/source_text.h"
#include "worker/reader/inside.h"
#include "worker/sandbox/sandbox.h"

#include <string.h>

#define MAX_SOURCE_SIZE (16 << 20)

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
        *file = (SourceFile){ .path = g_strdup(path),
                              .changes = g_ptr_array_new(),
                              .changed = g_hash_table_new(NULL, NULL) };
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

GStrv changes_read_lines(SideName side, const char *path)
{
    g_autofree char *inside = checkout_path_inside(path);
    g_autoptr(GMappedFile) file = launcher_map(inside_launcher(side), inside);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0 || size > MAX_SOURCE_SIZE)
        return g_new0(char *, 1);

    g_autofree char *text = g_strndup(g_mapped_file_get_contents(file), size);
    return g_strsplit_set(text, "\n", -1);
}

/* A comment may have begun far above, so the file is read from its top. */
static void read_code(SideName side, const SourceFile *file)
{
    g_auto(GStrv) lines = path_has_long_comments(file->path) ? changes_read_lines(side, file->path)
                                                             : g_new0(char *, 1);
    bool is_in_comment = false;

    for (guint i = 0; lines[i]; i++) {
        ChangedLine *line = source_file_line(file, i + 1);
        char *code = text_code_of(file->path, lines[i], &is_in_comment);
        if (line)
            line->code = code;
        else
            g_free(code);
    }
}

/* The longer text, less what the two start and end with. */
static size_t size_of_edit(const GString *one, const GString *other)
{
    size_t shorter = MIN(one->len, other->len), start = 0, end = 0;
    while (start < shorter && one->str[start] == other->str[start])
        start++;
    while (start + end < shorter &&
           one->str[one->len - end - 1] == other->str[other->len - end - 1])
        end++;
    return MAX(one->len, other->len) - start - end;
}

static void judge(Change *change)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);

    for (guint i = 0; i < change->lines->len; i++) {
        ChangedLine *line = change->lines->pdata[i];
        if (!line->code)
            line->code = text_code_of(change_last_path(change), line->diff->text, &(bool){ false });

        line->is_code = strpbrk(line->code, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS) != NULL;
        g_string_append(changed_line_side(line) == SIDE_HEAD ? after : before, line->code);
    }
    change->size = size_of_edit(before, after);
    change->is_inert = change->lines->len > 0 && change->size == 0;
    change->is_tuning = change->size > 0 && text_differs_only_in_digits(before->str, after->str);
}

static void judge_all(Changes *changes)
{
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        GHashTableIter each;
        void *file;
        for (g_hash_table_iter_init(&each, changes->files[side]);
             g_hash_table_iter_next(&each, NULL, &file);)
            read_code(side, file);
    }

    for (guint i = 0; i < changes->all->len; i++)
        judge(changes->all->pdata[i]);
}

Changes *changes_new(Diff *diff)
{
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){
        .diff = diff,
        .all = g_ptr_array_new(),
        .lines = g_ptr_array_new(),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        changes->files[side] = g_hash_table_new(g_str_hash, g_str_equal);
        changes->resolved[side] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }

    for (guint i = 0; i < diff->files->len; i++) {
        const DiffFile *file = diff->files->pdata[i];
        if (file->is_binary || file->is_too_large)
            start_change(changes, file, (guint[]){ 0, 0 });
        for (guint j = 0; j < file->hunks->len; j++)
            add_hunk(changes, file, file->hunks->pdata[j]);
    }

    judge_all(changes);
    return changes;
}

static bool is_copy(SideName side, const char *path, const char *original)
{
    const Launcher *files = inside_launcher(side);
    g_auto(Descriptor) one = files->open(files, path), other = files->open(files, original);
    return files_have_same_content(one, other);
}

/* The changed file of the same name that this one is a copy of, or a link to. */
static SourceFile *find_original(const Changes *changes, SideName side, const char *path)
{
    GHashTableIter each;
    SourceFile *file;
    g_hash_table_iter_init(&each, changes->files[side]);

    while (g_hash_table_iter_next(&each, NULL, (void **)&file)) {
        g_autofree char *name = file->changes->len ? g_path_get_basename(file->path) : NULL;
        if (!name || !g_str_equal(name, strrchr(path, '/') + 1))
            continue;

        g_autofree char *original = checkout_path_inside(file->path);
        if (is_copy(side, path, original))
            return file;
    }
    return NULL;
}

/* A build may copy its sources elsewhere, or have the compiler rewrite the start of each path. */
static SourceFile *resolve(Changes *changes, SideName side, const char *path)
{
    const char *name = checkout_name_of(path);
    if (name != path) {
        SourceFile *file = source_file(changes, side, name);
        SourceFile *original = file->changes->len ? NULL : find_original(changes, side, path);
        return original ? original : file;
    }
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
        if (file)
            ((SourceFile *)file)->is_built = true;
    }
    return file;
}

bool change_is_built(const Changes *changes, const Change *change, SideName side)
{
    const char *path = change_path(change, side);
    const SourceFile *file = path ? g_hash_table_lookup(changes->files[side], path) : NULL;
    return file && file->is_built;
}
