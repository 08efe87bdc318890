/* file.c - read the header of one file's diff, as git, diff, svn, hg or quilt writes it. */
#include "core/patch/reader.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#define GIT_HEADER "diff --git "
#define EMPTY_BLOB "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
#define QUOTED "\"(?:[^\"\\\\]|\\\\.)++\""

/* A name ends at a tab, or at a date if tabs have become spaces. */
#define NAME_AND_STAMP                                                            \
    "(?:---|\\+\\+\\+) ++(" QUOTED "|[^\t ]++$|[^\t]*?[^\t ])"                    \
    "($| *\t.*| +\\d{4}-\\d\\d-\\d\\d \\d\\d:.*| +\\w{3} \\w{3} +\\d+ \\d\\d:.*|" \
    " +\\((?:revision \\d+|working copy|nonexistent)\\))$"

bool patch_action_moves(PatchAction action)
{
    return action == PATCH_RENAME || action == PATCH_COPY;
}

void patch_file_free(PatchFile *file)
{
    g_free(file->old_name);
    g_free(file->new_name);
    g_free(file->old_id);
    g_free(file->new_id);
    g_ptr_array_unref(file->hunks);
    if (file->binary)
        g_string_free(file->binary, TRUE);
    g_free(file);
}

static bool begins_name_lines(Span rest)
{
    if (!span_starts(rest, "--- "))
        return false;
    span_take_line(&rest);
    return span_starts(rest, "+++ ");
}

bool patch_begins_file(Span rest)
{
    if (span_starts(rest, GIT_HEADER))
        return !span_contains(span_take_line(&rest), "@@ -");
    if (!begins_name_lines(rest))
        return false;

    span_take_line(&rest);
    span_take_line(&rest);
    return patch_begins_hunk(rest);
}

static void set_name(char **name, const char *written)
{
    size_t length = strlen(written);
    bool is_quoted = length > 2 && *written == '"' &&
                     span_matches((Span){ written, written + length }, QUOTED "$");
    g_autofree char *inside = is_quoted ? g_strndup(written + 1, length - 2) : NULL;

    g_free(*name);
    *name = is_quoted ? g_strcompress(inside) : g_strdup(written);
}

/* Names may hold spaces. Unless the file is renamed, which other lines say, they end alike. */
static void read_git_names(Span line, PatchFile *file)
{
    g_auto(GStrv) same =
        span_match(line, GIT_HEADER "((\"?)(?:[^/ ]*/)?(.+)) (\\2(?:[^/ ]*/)?\\3)$");
    g_auto(GStrv) other =
        same ? NULL : span_match(line, GIT_HEADER "(" QUOTED "|[^ \t]+) (" QUOTED "|[^ \t]+)$");
    if (same || other) {
        set_name(&file->old_name, same ? same[1] : other[1]);
        set_name(&file->new_name, same ? same[4] : other[2]);
    }
}

static bool read_mode_line(Span line, PatchFile *file)
{
    g_auto(GStrv) words = span_match(line, "(old|new|new file|deleted file) mode ([0-7]{6})$");
    if (!words)
        return false;

    guint *mode = g_str_has_prefix(words[1], "new") ? &file->new_mode : &file->old_mode;
    *mode = strtoul(words[2], NULL, 8);
    if (g_str_has_suffix(words[1], "file"))
        file->action = mode == &file->new_mode ? PATCH_CREATE : PATCH_DELETE;
    return true;
}

static bool read_move_line(Span line, PatchFile *file)
{
    g_auto(GStrv) words = span_match(line, "(rename|copy) (from|to|old|new) (.+)");
    if (!words)
        return false;

    bool is_source = g_str_equal(words[2], "from") || g_str_equal(words[2], "old");
    set_name(is_source ? &file->old_name : &file->new_name, words[3]);
    file->action = g_str_equal(words[1], "copy") ? PATCH_COPY : PATCH_RENAME;
    return true;
}

static bool read_index_line(Span line, PatchFile *file)
{
    g_auto(GStrv) ids = span_match(line, "index ([0-9a-f]{4,64})\\.\\.([0-9a-f]{4,64})( \\d+)?$");
    if (ids && !file->old_id) {
        file->old_id = g_strdup(ids[1]);
        file->new_id = g_strdup(ids[2]);
    }
    return span_starts(line, "index ");
}

static void take_git_header(Span *rest, PatchFile *file)
{
    read_git_names(span_take_line(rest), file);
    while (!begins_name_lines(*rest) &&
           (read_index_line(*rest, file) || read_mode_line(*rest, file) ||
            read_move_line(*rest, file) || span_matches(*rest, "(dis)?similarity index ")))
        span_take_line(rest);
}

/* What a "---" or "+++" line says. */
typedef struct {
    char *name; /* NULL for /dev/null. */
    bool may_be_absent, is_from_svn;
} NameLine;

static NameLine take_name_line(Span *rest)
{
    NameLine line = { 0 };
    g_auto(GStrv) parts = span_match(span_take_line(rest), NAME_AND_STAMP);
    if (!parts || g_str_equal(parts[1], "/dev/null"))
        return (NameLine){ .may_be_absent = parts != NULL };

    set_name(&line.name, parts[1]);
    if (!*parts[2])
        return line;

    /* diff -N dates a missing file at the epoch, in local time. */
    Span stamp = { parts[2], parts[2] + strlen(parts[2]) };
    line.may_be_absent = span_matches(stamp, "\\s*(1970-01-01|1969-12-31|\\(nonexistent\\)|"
                                             "\\w+ (Jan +0?1|Dec 31) \\S+ 19(70|69))");
    line.is_from_svn = span_matches(stamp, "\\s*\\((revision \\d+|working copy|nonexistent)\\)");
    return line;
}

static void adopt_name(char **name, char *stated, bool is_move)
{
    if (stated && !is_move) {
        g_free(*name);
        *name = stated;
    } else {
        g_free(stated);
    }
}

static bool take_names_and_hunks(Span *rest, PatchFile *file, GError **error)
{
    Span first = span_take_line(&(Span){ rest->at, rest->end });
    file->had_crlf = first.end[-1] == '\r';

    NameLine old = take_name_line(rest);
    NameLine new = take_name_line(rest);
    bool is_move = patch_action_moves(file->action);
    bool old_is_null = !old.name && old.may_be_absent, new_is_null = !new.name &&new.may_be_absent;
    adopt_name(&file->old_name, old.name, is_move);
    adopt_name(&file->new_name, new.name, is_move);
    file->names_are_paths = old.is_from_svn;

    if (!patch_take_hunks(rest, file, error))
        return false;
    if (file->action != PATCH_EDIT || file->hunks->len == 0)
        return true;

    const PatchHunk *hunk = file->hunks->pdata[0];
    if (old_is_null || (old.may_be_absent && hunk->old_start == 0 && hunk->old_count == 0))
        file->action = PATCH_CREATE;
    else if (new_is_null || (new.may_be_absent && hunk->new_count == 0 && file->hunks->len == 1))
        file->action = PATCH_DELETE;
    return true;
}

static bool take_content(Span *rest, PatchFile *file, GError **error)
{
    if (begins_name_lines(*rest))
        return take_names_and_hunks(rest, file, error);
    if (span_matches(*rest, "Binary files? .* (differ|has changed)$"))
        return fail(error, ERROR_INVALID, "the patch has no binary data; use git diff --binary");
    if (!span_starts(*rest, "GIT binary patch"))
        return true;

    span_take_line(rest);
    return patch_take_binary(rest, file, error);
}

/* A header alone can rename a file, change its mode, or add or remove an empty one. */
static bool lacks_content(const PatchFile *file)
{
    if (file->hunks->len > 0 || file->binary)
        return false;
    if (file->action == PATCH_EDIT && file->old_mode == file->new_mode)
        return true;
    if (!file->old_id)
        return false;

    if (file->action == PATCH_CREATE)
        return !g_str_has_prefix(EMPTY_BLOB, file->new_id);
    if (file->action == PATCH_DELETE)
        return !g_str_has_prefix(EMPTY_BLOB, file->old_id);
    return !g_str_equal(file->old_id, file->new_id);
}

static void remove_letter_prefixes(PatchFile *file)
{
    char *old = file->old_name, *new = file->new_name;
    if (!*old || !*new || *old == *new || old[1] != '/' || new[1] != '/')
        return;

    memmove(old, old + 2, strlen(old + 2) + 1);
    memmove(new, new + 2, strlen(new + 2) + 1);
}

/* Git's two names differ in a letter (a/ and b/), or not at all. Any others, as from --no-index or
 * --src-prefix, are as doubtful as those of plain diff. */
static void remove_git_prefixes(PatchFile *file)
{
    bool is_move = patch_action_moves(file->action);
    if (!is_move)
        remove_letter_prefixes(file);
    file->names_are_paths = is_move || g_str_equal(file->old_name, file->new_name);
}

static void complete_names(PatchFile *file)
{
    if (!file->old_name)
        file->old_name = g_strdup(file->new_name);
    if (!file->new_name)
        file->new_name = g_strdup(file->old_name);
    if (file->is_from_git && file->new_name)
        remove_git_prefixes(file);
}

PatchFile *patch_take_file(Span *rest, GError **error)
{
    g_autoptr(PatchFile) file = g_new0(PatchFile, 1);
    file->hunks = g_ptr_array_new_with_free_func((GDestroyNotify)patch_hunk_free);

    file->is_from_git = span_starts(*rest, GIT_HEADER);
    if (file->is_from_git)
        take_git_header(rest, file);
    bool is_whole = take_content(rest, file, error);
    complete_names(file);

    if (is_whole && !file->new_name)
        return fail_null(error, ERROR_INVALID, "a diff's header does not name its file");
    if (is_whole && lacks_content(file))
        is_whole = fail(error, ERROR_INVALID,
                        "the patch has its header but not its content; "
                        "it was cut short, or made with options such as -D");
    if (is_whole)
        return g_steal_pointer(&file);

    g_autofree char *name = text_one_line(file->new_name ? file->new_name : "a file");
    g_prefix_error(error, "%s: ", name);
    return NULL;
}
