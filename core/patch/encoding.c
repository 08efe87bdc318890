/* encoding.c - undo the encodings that mail puts on a patch and on its subject. */
#include "core/patch/reader.h"

#include <string.h>

GString *patch_decode_base64(Span text)
{
    GString *decoded = g_string_sized_new(span_length(text) / 4 * 3 + 4);
    int state = 0;
    guint saved = 0;
    size_t length =
        g_base64_decode_step(text.at, span_length(text), (guchar *)decoded->str, &state, &saved);
    return g_string_set_size(decoded, length);
}

GString *patch_decode_quoted_printable(Span text)
{
    GString *decoded = g_string_sized_new(span_length(text));
    while (!span_is_empty(text)) {
        const char *at = text.at;
        if (span_starts(text, "=\n") || span_starts(text, "=\r\n")) {
            span_take_line(&text);
        } else if (*at == '=' && span_length(text) >= 3 && g_ascii_isxdigit(at[1]) &&
                   g_ascii_isxdigit(at[2])) {
            int byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
            g_string_append_c(decoded, byte);
            text.at += 3;
        } else {
            g_string_append_c(decoded, *at);
            text.at++;
        }
    }
    return decoded;
}

static gboolean append_word(const GMatchInfo *match, GString *result, void *unused G_GNUC_UNUSED)
{
    g_autofree char *charset = g_match_info_fetch(match, 1);
    g_autofree char *encoding = g_match_info_fetch(match, 2);
    g_autofree char *word = g_match_info_fetch(match, 3);

    Span encoded = { g_strdelimit(word, "_", ' '), word + strlen(word) };
    g_autoptr(GString) bytes = g_ascii_tolower(*encoding) == 'b'
                                   ? patch_decode_base64(encoded)
                                   : patch_decode_quoted_printable(encoded);

    g_autofree char *text = g_convert(bytes->str, bytes->len, "UTF-8", charset, NULL, NULL, NULL);
    g_string_append(result, text ? text : bytes->str);
    return FALSE;
}

char *patch_decode_header(const char *value)
{
    /* White space between two encoded words is not part of the text. */
    g_autoptr(GRegex) word =
        g_regex_new("=\\?([\\w-]+)\\?([BbQq])\\?([^?]*)\\?=(\\s+(?==\\?))?", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(word, value, -1, 0, 0, append_word, NULL, NULL);
}
