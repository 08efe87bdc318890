/* refusals.c - recognise what only looks like a patch, and say what to send instead. */
#include "core/patch/reader.h"
#include "core/text.h"

#include <string.h>

#define LOST_LINE_BREAKS                                                                     \
    "the patch's line breaks were lost, as when a diff is copied from a web page; send the " \
    "raw patch"
#define NO_BINARY_DATA "has no binary data; use git diff --binary"
#define NOT_UNIFIED "send a unified diff (diff -u or git diff)"

/* A line that a diff program prints in place of a change. Other tools skip these as garbage. */
static const struct {
    const char *prefix, *pattern, *cause;
} stand_ins[] = {
    { "Binary file", "Binary files? .* (differ|has changed)$", NO_BINARY_DATA },
    { "Cannot display: ", "Cannot display: file marked as a binary", NO_BINARY_DATA },
    { "Files ", "Files .* and .* differ$", "has no content; " NOT_UNIFIED },
    { "Only in ", "Only in \\S.*: \\S", "names a file without its content; use diff -ruN" },
    { "File ", "File .* is a .* while file .* is a ", "has no content; use git diff" },
    { "Symbolic links ", "Symbolic links .* differ$", "has no content; use git diff" },
    { "diff --c", "diff --(cc|combined) ",
      "begins the combined diff of a merge; send its diff against one parent" },
    { "* Unmerged path ", "", "stands for a conflict; resolve it first" },
    { "Submodule ", "Submodule .* [0-9a-f]{7,}\\.\\.+[0-9a-f]{7,}",
      "only sums up a submodule's change; use git diff --submodule=short" },
    { "Added: svn:", "Added: svn:(executable|special)", "changes a file's mode; use git diff" },
    { "Deleted: svn:", "Deleted: svn:(executable|special)", "changes a file's mode; use git diff" },
    { "Index: ", "Index: .* \\((added|deleted)\\)$", "has no content; use git diff" },
    { "@@ -", "@@ -\\d", "begins a hunk that belongs to no file; the lines above it are damaged" },
    { "+++ ", "\\+\\+\\+ [^ \t]*/", "has no '---' line above it, or no hunk below it" },
    { "GIT binary patch", "", "belongs to no file; the lines above it are damaged" },
    { "Content-Transfer-Encoding: ", ".*: (?i)(quoted-printable|base64)",
      "is not among a mail's headers; remove the text above them" },
};

static bool fail_at_line(Span rest, const char *cause, GError **error)
{
    g_autofree char *bytes = span_peek_text(rest);
    g_autofree char *shown = text_caption(bytes, 200);
    return fail(error, ERROR_INVALID, "the line '%s' %s", shown, cause);
}

static bool check_is_no_stand_in(Span line, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (span_starts(line, stand_ins[i].prefix) && span_matches(line, stand_ins[i].pattern))
            return fail_at_line(line, stand_ins[i].cause, error);
    return true;
}

static bool has_lost_line_breaks(Span line)
{
    bool has_header = span_contains(line, "diff --git ") || span_contains(line, "+++ ");
    return has_header && span_contains(line, "@@ -") && span_contains(line, "--- ");
}

static bool is_bare_index(Span below)
{
    if (!span_starts(span_take_line(&below), "====="))
        return false;
    span_skip_blank_lines(&below);
    return span_is_empty(below) || span_starts(below, "Index: ");
}

/* A mail may quote a hunk, but one this close below a '---' line was meant to apply. */
static bool leads_to_hunk(Span below)
{
    Span further = below;
    span_take_line(&further);
    return patch_begins_hunk(below) || patch_begins_hunk(further);
}

bool patch_check_is_prose(Span rest, GError **error)
{
    Span next = rest;
    Span line = span_take_line(&next);
    if (span_is_empty(line))
        return true;

    if (has_lost_line_breaks(line))
        return fail(error, ERROR_INVALID, LOST_LINE_BREAKS);
    if (span_starts(line, "\033[") && (span_contains(line, "@@ -") || span_contains(line, "diff ")))
        return fail(error, ERROR_INVALID,
                    "the patch holds terminal colour codes; use git diff --no-color");
    if (span_starts(line, "***************") && span_matches(next, "\\*\\*\\* \\d+(,\\d+)? \\*"))
        return fail(error, ERROR_INVALID, "the patch is in context format; " NOT_UNIFIED);
    if (g_ascii_isdigit(*line.at) && (span_starts(next, "< ") || span_starts(next, "> ")) &&
        span_matches(line, "[\\d,]+[acd][\\d,]+$"))
        return fail(error, ERROR_INVALID, "the patch is in diff's normal format; " NOT_UNIFIED);

    if (span_starts(line, "--- ") && leads_to_hunk(next))
        return fail_at_line(line, "has no '+++' line below it; the patch is damaged", error);

    if (span_starts(line, "Index: ") && is_bare_index(next))
        return fail_at_line(
            line, "has no diff below it, as for an empty or copied file; use git diff", error);

    return check_is_no_stand_in(line, error);
}

bool patch_check_is_text(Span text, GError **error)
{
    bool is_wide = span_length(text) >= 4 && *text.at && !text.at[1] && text.at[2] && !text.at[3];
    if (is_wide || span_starts(text, "\xFF\xFE") || span_starts(text, "\xFE\xFF"))
        return fail(error, ERROR_INVALID, "the patch is UTF-16 text; save it as UTF-8");

    if (!span_contains(text, "\n") && span_contains(text, "\r@@ -"))
        return fail(error, ERROR_INVALID,
                    "the patch's lines end in CR alone; save it with LF or CRLF");

    const char *archives[] = { "\x1F\x8B", "PK\x03\x04", "\3757zXZ", "BZh9", "\x28\xB5\x2F\xFD" };
    for (size_t i = 0; i < G_N_ELEMENTS(archives); i++)
        if (span_starts(text, archives[i]))
            return fail(error, ERROR_INVALID, "the patch is compressed; unpack it first");
    return true;
}

bool patch_fail_without_diff(Span text, GError **error)
{
    span_skip_blank_lines(&text);
    if (span_matches(text, "(?i)\\s*<(!doctype|html|\\?xml)"))
        return fail(error, ERROR_INVALID, "the input is a web page; send the raw patch");

    while (!span_is_empty(text)) {
        Span line = span_take_line(&text);
        if (has_lost_line_breaks(line))
            return fail(error, ERROR_INVALID, LOST_LINE_BREAKS);
        if (span_contains(line, "@@ -") && span_matches(line, "[ \t>]+@@ -\\d"))
            return fail(
                error, ERROR_INVALID,
                "no patch in the input: its diff is indented or quoted; send the raw patch");
    }
    return fail(error, ERROR_INVALID, "no patch in the input; " NOT_UNIFIED);
}
