/* hunk.c - read a file's hunks, each exactly as long as its header says, or its binary data.
 */
#include "core/patch/reader.h"

#include <stdlib.h>

#define HUNK_HEADER "@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+\\d{1,9}(?:,(\\d{1,9}))? (@@)"

/* Binary data is compressed, so the patch's own size does not bound it. */
#define MAX_BINARY_SIZE (16 * PATCH_MAX_SIZE)

void patch_hunk_free(PatchHunk *hunk)
{
    g_free(hunk->header);
    g_string_free(hunk->lines, TRUE);
    g_free(hunk);
}

bool patch_begins_hunk(Span rest)
{
    return span_starts(rest, "@@ -");
}

static guint count_in(const char *digits)
{
    return *digits ? strtoul(digits, NULL, 10) : 1;
}

static Span take_hunk_line(Span *rest, const PatchFile *file)
{
    Span line = span_take_line(rest);
    if (file->had_crlf && !span_is_empty(line) && line.end[-1] == '\r')
        line.end--;
    return line;
}

static void take_missing_newline_mark(Span *rest, PatchHunk *hunk)
{
    if (span_starts(*rest, "\\ ")) {
        span_take_line(rest);
        g_string_append(hunk->lines, "\\ No newline at end of file\n");
    }
}

/* Returns what is wrong with the hunk, or NULL. */
static const char *take_lines(Span *rest, const PatchFile *file, PatchHunk *hunk)
{
    const char *shorter = "is shorter than its header says; the patch was cut short, or its lines "
                          "were wrapped or edited";
    guint old_left = hunk->old_count, new_left = hunk->new_count;
    bool has_change = false;

    while (old_left > 0 || new_left > 0) {
        if (span_is_empty(*rest))
            return shorter;

        /* Editors strip the space from an empty line of context. */
        Span line = take_hunk_line(rest, file);
        if (span_starts(line, "\u00A0"))
            return "has a no-break space for a space, as from a web page; send the raw patch";
        if (span_starts(line, "\033["))
            return "holds terminal colour codes; use git diff --no-color";

        char origin = span_is_empty(line) ? ' ' : *line.at++;
        if (origin != ' ' && origin != '+' && origin != '-')
            return shorter;
        if ((origin != '+' && old_left-- == 0) || (origin != '-' && new_left-- == 0))
            return "does not have the lines that its header counts";

        hunk->has_context |= origin == ' ';
        has_change |= origin != ' ';
        g_string_append_c(hunk->lines, origin);
        g_string_append_len(hunk->lines, line.at, span_length(line));
        g_string_append_c(hunk->lines, '\n');
        take_missing_newline_mark(rest, hunk);
    }
    return has_change ? NULL : "adds and removes no line, as in a word diff";
}

/* Whether added or removed lines go on where the hunk should have ended. */
static bool runs_on(Span rest)
{
    span_skip_blank_lines(&rest);
    while (span_starts(rest, " ")) {
        span_take_line(&rest);
        span_skip_blank_lines(&rest);
    }
    if (!span_starts(rest, "+") && !span_starts(rest, "-"))
        return false;

    bool is_signature_or_rule = span_matches(rest, "--+$|-----+[A-Z ]");
    return !is_signature_or_rule && !patch_begins_file(rest);
}

static bool take_hunk(Span *rest, PatchFile *file, GError **error)
{
    guint number = file->hunks->len + 1;
    g_auto(GStrv) header = span_match(span_take_line(rest), HUNK_HEADER);
    if (!header)
        return fail(error, ERROR_INVALID, "hunk %u has a malformed header", number);

    PatchHunk *hunk = g_new(PatchHunk, 1);
    *hunk = (PatchHunk){
        .header = g_strdup(header[0]),
        .old_start = count_in(header[1]),
        .old_count = count_in(header[2]),
        .new_count = count_in(header[3]),
        .lines = g_string_new(NULL),
    };
    g_ptr_array_add(file->hunks, hunk);

    const char *fault = take_lines(rest, file, hunk);
    if (!fault && runs_on(*rest))
        fault = "is longer than its header says; if it was edited, make the patch again";
    if (fault)
        return fail(error, ERROR_INVALID, "hunk %u (%s) %s", number, hunk->header, fault);
    return true;
}

bool patch_take_hunks(Span *rest, PatchFile *file, GError **error)
{
    while (patch_begins_hunk(*rest)) {
        if (file->hunks->len == PATCH_MAX_HUNKS)
            return fail(error, ERROR_TOO_LARGE, "has more than %d hunks; push a ref instead",
                        PATCH_MAX_HUNKS);
        if (!take_hunk(rest, file, error))
            return false;
        span_skip_blank_lines(rest);
    }
    return true;
}

/* One block makes the new content, and a second may make the old. */
bool patch_take_binary(Span *rest, PatchFile *file, GError **error)
{
    file->binary = g_string_new(NULL);
    for (int block = 0; block < 2; block++) {
        g_auto(GStrv) header = span_match(*rest, "(?:literal|delta) (\\d{1,18})$");
        if (!header)
            break;
        if (strtoull(header[1], NULL, 10) > MAX_BINARY_SIZE)
            return fail(error, ERROR_TOO_LARGE, "its binary data unpacks to more than %zu MiB",
                        MAX_BINARY_SIZE >> 20);

        do {
            g_autofree char *line = span_take_text(rest);
            g_string_append_printf(file->binary, "%s\n", line);
        } while (span_matches(*rest, "[A-Za-z]\\S{5,65}$"));
        g_string_append_c(file->binary, '\n');
        span_skip_blank_lines(rest);
    }
    return file->binary->len > 0 || fail(error, ERROR_INVALID, "its binary data is missing");
}
