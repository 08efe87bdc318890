/* misfit.c - say which hunk of a patch does not fit the base, and why. */
#include "worker/source/apply.h"

#include "core/strings.h"

#include <string.h>

static bool fail_at_hunk(const Change *change, guint index, const char *cause, GError **error)
{
    const PatchHunk *hunk = change->file->hunks->pdata[index];
    g_autofree char *path = shown_name(change->old_path);
    return fail(error, ERROR_INVALID, "%s: hunk %u (%s) %s", path, index + 1, hunk->header, cause);
}

static size_t count_lines(const git_blob *content)
{
    const char *text = git_blob_rawcontent(content);
    size_t size = git_blob_rawsize(content), count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n' || i == size - 1;
    return count;
}

bool change_check_fit(const Change *change, GError **error)
{
    const PatchFile *file = change->file;
    if (!change->content || file->hunks->len == 0)
        return true;

    const git_oid *present = git_blob_id(change->content);
    bool is_other_version = file->old_id && !id_starts_with(present, file->old_id);
    if (is_other_version && id_starts_with(present, file->new_id))
        return fail_at_hunk(change, 0, "is already applied, or the patch is reversed", error);

    size_t line_count = count_lines(change->content);
    if (change_may_create(change) && line_count > 0)
        return fail_at_hunk(
            change, 0, "fills a new or empty file, but the file already exists with text in it",
            error);

    for (guint i = 0; i < file->hunks->len; i++) {
        const PatchHunk *hunk = file->hunks->pdata[i];
        if (hunk->old_count == 0 && (is_other_version || hunk->old_start > line_count))
            return fail_at_hunk(
                change, i, "has no context, and was made for another version of the file", error);
    }
    return true;
}

static bool hunk_fits(Applier *applier, const Change *change, guint index, const char *option)
{
    const PatchHunk *hunk = change->file->hunks->pdata[index];
    g_autoptr(GString) diff = g_string_new(NULL);
    change_write(change, hunk, diff);

    g_auto(GitRun) run = { 0 };
    const char *zero = hunk->has_context ? NULL : "--unidiff-zero";
    return applier_run(applier, diff, GIT_ARGUMENTS("--check", option, zero), &run, NULL) &&
           run.status == 0;
}

/* With no white space but line feeds. Web pages turn spaces into no-break spaces. */
static void append_squeezed(GString *squeezed, const char *text, const char *end)
{
    for (; text < end; text++) {
        if (end - text >= 2 && memcmp(text, "\u00A0", 2) == 0)
            text++;
        else if (*text == '\n' || !g_ascii_isspace(*text))
            g_string_append_c(squeezed, *text);
    }
}

/* The lines that the hunk expects to find. */
static GString *old_text_of(const PatchHunk *hunk)
{
    GString *text = g_string_new(NULL);
    const GString *lines = hunk->lines;
    for (const char *line = lines->str, *next; line < lines->str + lines->len; line = next) {
        next = (const char *)rawmemchr(line, '\n') + 1;
        if (*line == ' ' || *line == '-')
            g_string_append_len(text, line + 1, next - line - 1);
    }
    return text;
}

static const char *find_near_miss(const git_blob *content, const PatchHunk *hunk)
{
    const char *text = git_blob_rawcontent(content);
    size_t size = git_blob_rawsize(content);
    g_autoptr(GString) wanted = old_text_of(hunk);
    if (memmem(text, size, wanted->str, wanted->len))
        return "does not apply: its context is in the file, but not at the start or the end, where "
               "the hunk expects it; rebase the patch";

    g_autoptr(GString) whole = g_string_new("\n");
    g_autoptr(GString) part = g_string_new("\n");
    append_squeezed(whole, text, text + size);
    g_string_append_c(whole, '\n');
    append_squeezed(part, wanted->str, wanted->str + wanted->len);
    if (memmem(whole->str, whole->len, part->str, part->len))
        return "does not apply: its context differs in whitespace only (tabs, spaces or line "
               "endings); send the patch as a file, without pasting it";
    return NULL;
}

static const char *find_cause(Applier *applier, const Change *change, guint index)
{
    const PatchHunk *hunk = change->file->hunks->pdata[index];
    if (change->action == PATCH_DELETE)
        return "does not apply: the deleted text differs from the file in the base";

    /* To see whether lines are already there, it does not matter where the file goes. */
    Change edit = *change;
    edit.action = PATCH_EDIT;
    edit.new_path = edit.old_path;
    if (hunk->new_count > 0 && hunk_fits(applier, &edit, index, "--reverse"))
        return "is already applied, or the patch is reversed";
    if (hunk_fits(applier, &edit, index, "--no-reverse"))
        return "does not apply: it overlaps an earlier hunk";

    const char *near_miss = change->content ? find_near_miss(change->content, hunk) : NULL;
    return near_miss ? near_miss
                     : "does not apply: its context does not match the base; rebase the patch, or "
                       "name the base that it was made for";
}

/* Without the file's own hunks to blame, git's words are the best there are. */
static bool explain_file(Applier *applier, const Change *change, const GitRun *run, GError **error)
{
    const GPtrArray *hunks = change->file->hunks;
    g_autofree char *start = g_strdup_printf("patch failed: %s:", change->old_path);
    const char *failure = strstr(run->complaint, start);
    guint64 line = failure ? g_ascii_strtoull(failure + strlen(start), NULL, 10) : 0;

    for (guint i = 0; i < hunks->len; i++) {
        const PatchHunk *hunk = hunks->pdata[i];
        if (failure ? hunk->old_start == line : change->action == PATCH_DELETE)
            return fail_at_hunk(change, i, find_cause(applier, change, i), error);
    }

    g_autofree char *path = shown_name(change->old_path);
    run_fail(run, ERROR_INVALID, error);
    g_prefix_error(error, "%s does not fit the patch; ", path);
    return false;
}

bool changes_explain_misfit(Applier *applier, const GArray *changes, const GitRun *run,
                            GError **error)
{
    g_autoptr(GRegex) pattern = g_regex_new("^error: (.*): patch does not apply$",
                                            REGEX_BYTES | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *path =
        g_regex_match(pattern, run->complaint, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

    for (guint i = 0; path && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (g_str_equal(change->old_path, path))
            return explain_file(applier, change, run, error);
    }

    if (strstr(run->complaint, "beyond a symbolic link")) {
        run_fail(run, ERROR_INVALID, error);
        g_prefix_error(error, "a path passes through a symlink; ");
        return false;
    }

    bool is_machine = strstr(run->complaint, "No space left") ||
                      strstr(run->complaint, "unable to create backing store");
    return run_fail(run, is_machine ? ERROR_FAILED : ERROR_INVALID, error);
}
