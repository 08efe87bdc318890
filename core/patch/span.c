/* span.c - walk through a patch line by line, without copying it. */
#include "core/patch/reader.h"

#include "core/strings.h"

#include <string.h>

/* No header is longer, and patterns stay quick on a patch that is all one line. */
#define MATCHED_LENGTH 10000

Span span_of(const GString *text)
{
    return (Span){ text->str, text->str + text->len };
}

size_t span_length(Span span)
{
    return span.end - span.at;
}

bool span_is_empty(Span span)
{
    return span.at == span.end;
}

bool span_starts(Span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span_length(span) >= length && memcmp(span.at, prefix, length) == 0;
}

bool span_contains(Span span, const char *part)
{
    return memmem(span.at, span_length(span), part, strlen(part)) != NULL;
}

Span span_take_line(Span *rest)
{
    const char *feed = memchr(rest->at, '\n', span_length(*rest));
    Span line = { rest->at, feed ? feed : rest->end };
    rest->at = feed ? feed + 1 : rest->end;
    return line;
}

static Span take_trimmed_line(Span *rest)
{
    Span line = span_take_line(rest);
    while (!span_is_empty(line) && g_ascii_isspace(line.end[-1]))
        line.end--;
    return line;
}

void span_skip_blank_lines(Span *rest)
{
    Span next = *rest;
    while (!span_is_empty(next) && span_is_empty(take_trimmed_line(&next)))
        *rest = next;
}

char *span_take_text(Span *rest)
{
    Span line = take_trimmed_line(rest);
    return g_strndup(line.at, span_length(line));
}

char *span_peek_text(Span rest)
{
    return span_take_text(&rest);
}

Span span_take_piece(Span *rest, bool (*begins_piece)(Span rest))
{
    const char *start = rest->at;
    do
        span_take_line(rest);
    while (!span_is_empty(*rest) && !begins_piece(*rest));
    return (Span){ start, rest->at };
}

static const GRegex *compile_once(const char *pattern)
{
    static GMutex mutex;
    static GHashTable *compiled;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);

    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, REGEX_BYTES | G_REGEX_ANCHORED, 0, NULL);
        g_hash_table_insert(compiled, (char *)pattern, regex);
    }
    return regex;
}

GStrv span_match(Span rest, const char *pattern)
{
    Span start = { rest.at, rest.at + MIN(span_length(rest), MATCHED_LENGTH) };
    g_autofree char *line = span_peek_text(start);

    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(compile_once(pattern), line, 0, &match))
        return NULL;
    return g_match_info_fetch_all(match);
}

bool span_matches(Span rest, const char *pattern)
{
    g_auto(GStrv) groups = span_match(rest, pattern);
    return groups != NULL;
}
