/* message.c - tell prose from diffs, and find the title and the trailers in the prose. */
#include "core/patch/reader.h"
#include "core/strings.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#define MAX_TITLE_LENGTH 300
#define TITLE_SEARCH_LENGTH 65536
#define MAX_MESSAGES (10 * PATCH_MAX_STEPS)

void message_free(Message *message)
{
    g_free(message->title);
    g_free(message->review);
    g_free(message->base_commit);
    g_clear_pointer(&message->files, g_ptr_array_unref);
    g_free(message);
}

static void set_title(Message *message, const char *bytes)
{
    g_autofree char *line = g_strstrip(text_one_line(bytes));
    if (*line && !g_str_equal(line, "*** SUBJECT HERE ***"))
        message->title = text_shorten(line, MAX_TITLE_LENGTH);
}

/* Tags up to "[PATCH]" are the mail's. Those after it, as in "[PATCH] [lexer] …", are the title's.
 */
static void read_subject(Message *message, const char *subject)
{
    Span text = { subject, subject + strlen(subject) };
    g_auto(GStrv) parts = span_match(
        text, "(?i)((?:re: *)*)((?:\\[[^]]*\\] *)*?\\[[^]]*(?:PATCH|RFC|\\d/\\d)[^]]*\\])?(.*)");
    if (!parts)
        return;
    message->is_reply = *parts[1];
    set_title(message, parts[3]);

    Span tags = { parts[2], parts[2] + strlen(parts[2]) };
    g_auto(GStrv) place = span_match(tags, ".*[^\\d.](\\d{1,4})/(\\d{1,4})[] ,]");
    if (place) {
        message->number = strtoul(place[1], NULL, 10);
        message->total = strtoul(place[2], NULL, 10);
    }
}

static bool begins_log_entry(Span rest)
{
    if (!span_starts(rest, "commit ") || !span_matches(rest, "commit [0-9a-f]{7,64}( \\(.*)?$"))
        return false;
    span_take_line(&rest);
    return span_matches(rest, "Author:|Merge:|tree |gpg:");
}

static bool begins_changeset(Span rest)
{
    return span_starts(rest, "# HG changeset patch");
}

static bool begins_message(Span rest)
{
    return begins_log_entry(rest) || begins_changeset(rest);
}

/* The first group of the first line that matches. */
static char *find_line(Span prose, const char *pattern)
{
    while (!span_is_empty(prose)) {
        g_auto(GStrv) groups = span_match(span_take_line(&prose), pattern);
        if (groups)
            return g_strdup(groups[1]);
        span_skip_blank_lines(&prose);
    }
    return NULL;
}

static char *find_title(const Message *message, Span prose)
{
    prose.end = prose.at + MIN(span_length(prose), TITLE_SEARCH_LENGTH);
    if (message->is_from_log)
        return find_line(prose, "    (.+)");
    if (begins_changeset(prose))
        return find_line(prose, "([^#].*)");

    char *field = find_line(prose, "(?i)(?:# *)?(?:Description|Subject): *(.+)");
    if (field || message->files->len == 0)
        return field;

    /* Quilt's header is free text. */
    return find_line(prose, "(?!diff |Index: |RCS file|retrieving |(?:From|Author|Date|Origin|"
                            "Forwarded|Bug[\\w-]*|\\w+-[\\w-]+|Differential Revision):)(\\w.*)");
}

/* The last trailer wins, since a message may quote another's; Phabricator's wins over Gerrit's. */
static void read_trailer(Message *message, Span line)
{
    if (span_length(line) < strlen("Merge: 1 2") || !span_contains(line, ":"))
        return;

    g_auto(GStrv) revision =
        span_match(line, "(?i) {0,4}Differential Revision:\\s*<?(?:[^ ]*/)?D(\\d{1,12})/?>?$");
    g_auto(GStrv) change = span_match(line, "(?i) {0,4}Change-Id:\\s*([0-9a-z._-]{1,100})$");
    g_auto(GStrv) base = span_match(line, "(?i)base-commit:\\s*([0-9a-f]{4,64})$");

    if (revision) {
        g_free(message->review);
        message->review = g_strconcat("D", revision[1], NULL);
    }
    if (change && !(message->review && *message->review == 'D'))
        string_replace(&message->review, g_strdup(change[1]));
    if (base)
        string_replace(&message->base_commit, g_strdup(base[1]));
    message->has_prerequisites |= span_starts(line, "prerequisite-patch-id:");
    message->is_merge |= message->is_from_log && span_starts(line, "Merge:");
}

static bool is_separator(Span rest)
{
    return span_starts(rest, "---\n") || span_starts(rest, "---\r\n");
}

/* Where the commit message ends, if the layout says so. All above is prose, even a quoted diff. */
static const char *end_of_message(Span text, Envelope envelope)
{
    const char *separator = NULL;
    for (Span rest = text; !span_is_empty(rest); span_take_line(&rest)) {
        if (is_separator(rest)) {
            separator = rest.at;
        } else if (patch_begins_file(rest)) {
            if (!envelope.is_from_git)
                return separator ? separator : text.at;
            separator = NULL;
        } else if (separator && span_starts(rest, " ") &&
                   span_matches(rest, " \\d+ files? changed")) {
            return separator;
        }
    }
    return text.at;
}

static bool read_lines(Message *message, Span text, Envelope envelope, GError **error)
{
    bool is_cover_letter = message->total > 0 && message->number == 0;
    const char *diffs = is_cover_letter ? text.end : end_of_message(text, envelope);
    Span prose = text;

    while (!span_is_empty(text)) {
        if (text.at >= diffs && patch_begins_file(text)) {
            prose.end = MIN(prose.end, text.at);
            PatchFile *file = patch_take_file(&text, error);
            if (!file)
                return false;
            g_ptr_array_add(message->files, file);
            continue;
        }

        bool is_mail_text = envelope.is_mail && message->files->len == 0 && patch_begins_hunk(text);
        if (text.at >= diffs && !is_mail_text && !patch_check_is_prose(text, error))
            return false;
        read_trailer(message, span_take_line(&text));
    }

    g_autofree char *title = envelope.subject ? NULL : find_title(message, prose);
    if (title)
        set_title(message, title);
    return true;
}

bool patch_read_messages(Span text, Envelope envelope, GPtrArray *messages, GError **error)
{
    while (!span_is_empty(text)) {
        if (messages->len >= MAX_MESSAGES)
            return fail(error, ERROR_TOO_LARGE, "the series has more than %d patches",
                        PATCH_MAX_STEPS);

        Span piece = envelope.is_from_git ? text : span_take_piece(&text, begins_message);
        text.at = piece.end;

        Message *message = g_new0(Message, 1);
        message->files = g_ptr_array_new_with_free_func((GDestroyNotify)patch_file_free);
        message->is_from_log = !envelope.is_from_git && begins_log_entry(piece);
        g_ptr_array_add(messages, message);

        if (envelope.subject)
            read_subject(message, envelope.subject);
        if (!read_lines(message, piece, envelope, error))
            return false;
    }
    return true;
}
