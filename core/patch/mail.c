/* mail.c - split a mailbox into mails, and open each one's encoding and attachments. */
#include "core/patch/reader.h"

#include <string.h>

#define MAX_DEPTH 8
#define MAX_HEADER_LENGTH 4000

/* Stands for a body that cannot hold a patch, so that its mail still counts in the series. */
static const char UNREAD[] = "\n";

typedef struct {
    char *subject, *type, *encoding;
} Headers;

static void headers_clear(Headers *headers)
{
    g_free(headers->subject);
    g_free(headers->type);
    g_free(headers->encoding);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Headers, headers_clear)

static bool begins_header(Span rest)
{
    const char *at = rest.at;
    while (at < rest.end && (g_ascii_isalnum(*at) || *at == '-' || *at == '_' || *at == '.'))
        at++;
    return at < rest.end && *at == ':' && g_ascii_isalpha(*rest.at);
}

/* No line of a hunk begins with a letter, so this never cuts a diff in two. */
static bool begins_mail(Span rest)
{
    if (!span_starts(rest, "From ") || !span_matches(rest, "From .* \\d\\d:\\d\\d.* \\d{4}"))
        return false;
    span_take_line(&rest);
    return begins_header(rest);
}

static char *take_unfolded_header(Span *rest)
{
    GString *header = g_string_new(NULL);
    do {
        g_autofree char *line = span_take_text(rest);
        g_string_append(g_string_append(header, header->len ? " " : ""), g_strchug(line));
    } while (span_starts(*rest, " ") || span_starts(*rest, "\t"));
    return g_string_free(g_string_truncate(header, MAX_HEADER_LENGTH), FALSE);
}

static void keep_value(const char *header, const char *name, char **value)
{
    if (!*value && g_ascii_strncasecmp(header, name, strlen(name)) == 0)
        *value = g_strchug(g_strdup(header + strlen(name)));
}

static Headers take_headers(Span *rest)
{
    Headers headers = { 0 };
    while (begins_header(*rest)) {
        g_autofree char *header = take_unfolded_header(rest);
        keep_value(header, "Subject:", &headers.subject);
        keep_value(header, "Content-Type:", &headers.type);
        keep_value(header, "Content-Transfer-Encoding:", &headers.encoding);
    }
    return headers;
}

static GStrv match_value(const char *value, const char *pattern)
{
    return value ? span_match((Span){ value, value + strlen(value) }, pattern) : NULL;
}

static bool value_matches(const char *value, const char *pattern)
{
    g_auto(GStrv) groups = match_value(value, pattern);
    return groups != NULL;
}

static char *boundary_of(const Headers *headers)
{
    g_auto(GStrv) groups =
        match_value(headers->type, "(?i)multipart/.*boundary=(?|\"([^\"]+)\"|([^; ]+))");
    return groups ? g_strdup(groups[1]) : NULL;
}

static bool read_part(Span text, Envelope envelope, GPtrArray *messages, GError **error);

/* The line break before a boundary belongs to the boundary. */
static Span part_between(const char *start, Span boundary)
{
    Span part = { start, boundary.at };
    if (!span_is_empty(part) && part.end[-1] == '\n')
        part.end--;
    if (!span_is_empty(part) && part.end[-1] == '\r' && span_contains(boundary, "\r"))
        part.end--;
    return part;
}

static bool read_parts(Span body, const char *boundary, Envelope envelope, GPtrArray *messages,
                       GError **error)
{
    g_autofree char *between = g_strconcat("--", boundary, NULL);
    g_autofree char *last = g_strconcat("--", boundary, "--", NULL);

    for (const char *start = body.at; !span_is_empty(body);) {
        const char *here = body.at;
        g_autofree char *line = span_take_text(&body);
        if (!g_str_equal(line, between) && !g_str_equal(line, last))
            continue;

        if (!read_part(part_between(start, (Span){ here, body.at }), envelope, messages, error))
            return false;
        if (g_str_equal(line, last))
            return patch_read_messages(body, envelope, messages, error);
        start = body.at;
    }
    return fail(error, ERROR_INVALID, "the mail is cut short: its last attachment has no end");
}

static bool read_body(Span body, const Headers *headers, Envelope envelope, GPtrArray *messages,
                      GError **error)
{
    g_autofree char *boundary = boundary_of(headers);
    if (boundary)
        return read_parts(body, boundary, envelope, messages, error);
    if (value_matches(headers->type, "(?i)text/html|image/"))
        return patch_read_messages((Span){ UNREAD, UNREAD + 1 }, envelope, messages, error);

    g_autoptr(GString) decoded = NULL;
    if (value_matches(headers->encoding, "(?i)base64"))
        decoded = patch_decode_base64(body);
    else if (value_matches(headers->encoding, "(?i)quoted-printable"))
        decoded = patch_decode_quoted_printable(body);
    if (decoded)
        body = span_of(decoded);

    /* What was attached or forwarded may be a mail of its own. */
    span_skip_blank_lines(&body);
    if (begins_mail(body) || value_matches(headers->type, "(?i)message/"))
        return patch_read_mails(body, envelope, messages, error);
    return patch_check_is_text(body, error) && patch_read_messages(body, envelope, messages, error);
}

static bool read_part(Span text, Envelope envelope, GPtrArray *messages, GError **error)
{
    if (++envelope.depth > MAX_DEPTH)
        return fail(error, ERROR_INVALID, "the mail nests attachments more than %d deep",
                    MAX_DEPTH);

    Span body = text;
    g_auto(Headers) headers = take_headers(&body);
    g_autofree char *subject = headers.subject ? patch_decode_header(headers.subject) : NULL;
    if (subject) {
        envelope.subject = subject;
        envelope.is_mail = true;
    }

    /* Fields above a plain diff, as in DEP-3, are its message. */
    bool is_mime = headers.type || headers.encoding;
    return is_mime ? read_body(body, &headers, envelope, messages, error)
                   : patch_read_messages(text, envelope, messages, error);
}

/* An attached patch begins like a mail, so the next mail is looked for below the attachments. */
static Span take_mail(Span *rest)
{
    const char *start = rest->at;
    Span body = *rest;
    g_auto(Headers) headers = take_headers(&body);
    g_autofree char *boundary = boundary_of(&headers);

    if (boundary) {
        g_autofree char *last = g_strconcat("\n--", boundary, "--", NULL);
        const char *end = memmem(body.at, span_length(body), last, strlen(last));
        rest->at = end ? end : rest->at;
    }
    return (Span){ start, span_take_piece(rest, begins_mail).end };
}

bool patch_read_mails(Span text, Envelope envelope, GPtrArray *messages, GError **error)
{
    span_skip_blank_lines(&text);
    while (!span_is_empty(text)) {
        envelope.is_from_git = span_matches(text, "From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001");
        if (begins_mail(text))
            span_take_line(&text);
        if (!read_part(take_mail(&text), envelope, messages, error))
            return false;
    }
    return true;
}
