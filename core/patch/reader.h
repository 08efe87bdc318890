/* reader.h - what the files behind patch.h share.
 *
 *     saved bytes → mails (mail.c) → messages (message.c)
 *                 → files (file.c) → hunks (hunk.c) → a series (patch.c)
 */
#pragma once

#include "core/patch/patch.h"

/* Borrowed bytes. Text in a patch is in any encoding, and may hold NULs. */
typedef struct {
    const char *at, *end;
} Span;

Span span_of(const GString *text);
size_t span_length(Span span);
bool span_is_empty(Span span);
bool span_starts(Span span, const char *prefix);
bool span_contains(Span span, const char *part);

/* Takes the next line from `rest`, and gives it without its line feed. */
Span span_take_line(Span *rest);
void span_skip_blank_lines(Span *rest);

/* The next line as a new string, with no white space at its end. */
char *span_take_text(Span *rest);
char *span_peek_text(Span rest);

/* Takes the first line, and all up to the next one for which `begins_piece` holds. */
Span span_take_piece(Span *rest, bool (*begins_piece)(Span rest));

/* Matches the next line against a constant regular expression, as bytes. Gives the whole match and
 * its groups, or NULL. Groups at the end that took no part are left out. To \s, the bytes 0x85 and
 * 0xA0 within a UTF-8 letter are spaces, so \S is not for names. */
GStrv span_match(Span rest, const char *pattern);
bool span_matches(Span rest, const char *pattern);

/* What a mail's headers say about the text in it. */
typedef struct {
    const char *subject; /* Decoded, or NULL. */
    bool is_mail;
    bool is_from_git; /* Written by git format-patch, so that its layout is known. */
    int depth;        /* Of attachments within attachments. */
} Envelope;

/* A commit message or a mail's text, with the diffs below it. */
typedef struct {
    char *title, *review, *base_commit;
    bool has_prerequisites;
    guint number, total; /* From "[PATCH 2/3]"; otherwise both 0. */
    bool is_reply, is_from_log, is_merge;
    GPtrArray *files; /* PatchFile */
} Message;

void message_free(Message *message);

/* Both add to `messages`. The first takes any number of mails, or text that is none. */
bool patch_read_mails(Span text, Envelope envelope, GPtrArray *messages, GError **error);
bool patch_read_messages(Span text, Envelope envelope, GPtrArray *messages, GError **error);

/* Decodes the words of a header that RFC 2047 encoded. */
char *patch_decode_header(const char *value);
GString *patch_decode_quoted_printable(Span text);
GString *patch_decode_base64(Span text);

bool patch_begins_file(Span rest);
PatchFile *patch_take_file(Span *rest, GError **error);
void patch_file_free(PatchFile *file);

bool patch_begins_hunk(Span rest);
bool patch_take_hunks(Span *rest, PatchFile *file, GError **error);
bool patch_take_binary(Span *rest, PatchFile *file, GError **error);
void patch_hunk_free(PatchHunk *hunk);

/* Each fails, naming the cause: for bytes that are not text; for a line between diffs that stands
 * for a change; and, always, for text in which no diff was found. */
bool patch_check_is_text(Span text, GError **error);
bool patch_check_is_prose(Span rest, GError **error);
bool patch_fail_without_diff(Span text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatchFile, patch_file_free)
