/* rewrite.c - write a located diff as git would have, so that git apply has nothing to guess. */
#include "worker/source/apply.h"

#include <string.h>

static void write_modes(const Change *change, GString *diff)
{
    const PatchFile *file = change->file;
    guint present = change->entry ? git_tree_entry_filemode(change->entry) : GIT_FILEMODE_BLOB;
    guint old = file->old_mode ? file->old_mode : present;

    if (change->action == PATCH_CREATE)
        g_string_append_printf(diff, "new file mode %o\n", file->new_mode ? file->new_mode : old);
    else if (change->action == PATCH_DELETE)
        g_string_append_printf(diff, "deleted file mode %o\n", old);
    else if (file->new_mode)
        g_string_append_printf(diff, "old mode %o\nnew mode %o\n", old, file->new_mode);
}

static void write_header(const Change *change, GString *diff)
{
    g_autofree char *old = g_strescape(change->old_path, NULL);
    g_autofree char *new = g_strescape(change->new_path, NULL);
    g_string_append_printf(diff, "diff --git \"a/%s\" \"b/%s\"\n", old, new);
    write_modes(change, diff);

    if (patch_action_moves(change->action)) {
        const char *verb = change->action == PATCH_COPY ? "copy" : "rename";
        g_string_append_printf(diff, "%s from \"%s\"\n%s to \"%s\"\n", verb, old, verb, new);
    }
    if (change->file->hunks->len == 0)
        return;

    g_string_append_printf(
        diff, change->action == PATCH_CREATE ? "--- /dev/null\n" : "--- \"a/%s\"\n", old);
    g_string_append_printf(
        diff, change->action == PATCH_DELETE ? "+++ /dev/null\n" : "+++ \"b/%s\"\n", new);
}

/* Saving a patch with CRLF hides which of its files had CRLF to begin with. The base knows. */
static bool lost_carriage_returns(const Change *change, const PatchHunk *hunk)
{
    if (!change->file->had_crlf || !change->content ||
        memmem(hunk->lines->str, hunk->lines->len, "\r\n", 2))
        return false;

    const char *text = git_blob_rawcontent(change->content);
    const char *feed = memchr(text, '\n', git_blob_rawsize(change->content));
    return feed && feed > text && feed[-1] == '\r';
}

static void write_with_carriage_returns(const GString *lines, GString *diff)
{
    for (const char *line = lines->str, *next; line < lines->str + lines->len; line = next) {
        next = (const char *)rawmemchr(line, '\n') + 1;
        g_string_append_len(diff, line, next - line - 1);
        g_string_append(diff, *line == '\\' || *next == '\\' ? "\n" : "\r\n");
    }
}

/* git looks for a hunk from its new line number, which is stale once a hunk above it has been
 * removed by hand. The old number stays true, so the new one is worked out from that. */
static void write_hunk(const Change *change, const PatchHunk *hunk, gint64 growth, GString *diff)
{
    gint64 new_start = hunk->old_start + growth + (hunk->old_count == 0);
    g_string_append_printf(diff, "@@ -%u,%u +%" G_GINT64_FORMAT ",%u @@\n", hunk->old_start,
                           hunk->old_count, MAX(new_start, 0), hunk->new_count);

    if (lost_carriage_returns(change, hunk))
        write_with_carriage_returns(hunk->lines, diff);
    else
        g_string_append_len(diff, hunk->lines->str, hunk->lines->len);
}

void change_write(const Change *change, const PatchHunk *only, GString *diff)
{
    const PatchFile *file = change->file;
    write_header(change, diff);

    if (file->binary && file->old_id)
        g_string_append_printf(diff, "index %s..%s\n", file->old_id, file->new_id);
    if (file->binary)
        g_string_append_printf(diff, "GIT binary patch\n%s", file->binary->str);

    gint64 growth = 0;
    for (guint i = 0; i < file->hunks->len; i++) {
        const PatchHunk *hunk = file->hunks->pdata[i];
        if (only && hunk != only)
            continue;
        write_hunk(change, hunk, growth, diff);
        growth += (gint64)hunk->new_count - hunk->old_count;
    }
}

bool changes_lack_context(const GArray *changes)
{
    bool has_context = false;
    for (guint i = 0; i < changes->len; i++) {
        const GPtrArray *hunks = g_array_index(changes, Change, i).file->hunks;
        for (guint j = 0; j < hunks->len; j++) {
            const PatchHunk *hunk = hunks->pdata[j];
            bool may_be_whole_file = hunk->old_start == (hunk->old_count > 0);
            if (!hunk->has_context && !may_be_whole_file)
                return true;
            has_context |= hunk->has_context;
        }
    }
    return !has_context;
}
