#include "core/formats/formats.h"

#include "core/formats/parsers.h"
#include "core/text.h"

#include <string.h>

#define BYTE_ORDER_MARK 0xFEFF
#define NO_BREAK_SPACE 0xA0

struct ResultFormat {
    const char *name, *alias;
    Parser *parse;
    const char *source; /* What writes it, for the user who gave something else. */
};

static const ResultFormat formats[] = {
    { "google-benchmark", NULL, parse_google_benchmark, "Google Benchmark's JSON or its table" },
    { "hyperfine", NULL, parse_hyperfine, "what hyperfine --export-json writes" },
    { "bencher", NULL, parse_bencher, "Bencher Metric Format JSON" },
    { "go", NULL, parse_go, "what go test -bench prints" },
    { "lnt", NULL, parse_lnt, "an LNT report with numbers for its tests" },
    { "pytest-benchmark", NULL, parse_pytest_benchmark, "pytest-benchmark's JSON or its table" },
    { "cargo", "criterion", parse_cargo, "what cargo bench prints, with libtest or criterion" },
    { "llvm", NULL, parse_llvm, "LLVM's statistics, or timers from -ftime-report or -time-passes" },
    { "perf-stat", NULL, parse_perf_stat, "perf stat's totals, with an event that was counted" },
    { "callgrind", NULL, parse_callgrind, "a profile from Callgrind or Cachegrind" },
    { "tare", NULL, parse_tare, "a line of what tare export writes" },
};

const ResultFormat *format_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const ResultFormat *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
        if (g_ascii_strcasecmp(name, format->name) == 0 ||
            (format->alias && g_ascii_strcasecmp(name, format->alias) == 0))
            return format;

        g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
        if (format->alias)
            g_string_append_printf(names, " (or %s)", format->alias);
    }
    return fail_null(error, ERROR_INVALID, "unknown format '%s'; the formats are %s", name,
                     names->str);
}

const char *format_name(const ResultFormat *format)
{
    return format->name;
}

/* A lone carriage return starts a line afresh, as progress messages do. Text from a web page has
 * no-break spaces. */
static char *plain_text(const char *bytes, size_t length)
{
    size_t ascii = 0;
    while (ascii < length &&
           (g_ascii_isprint(bytes[ascii]) || bytes[ascii] == '\n' || bytes[ascii] == '\t'))
        ascii++;
    if (ascii == length)
        return g_strndup(length ? bytes : "", length);

    g_autofree char *valid = g_utf8_make_valid(length ? bytes : "", (gssize)length);
    g_autoptr(GString) plain = g_string_sized_new(length);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at)) {
            g_string_append_c(plain, *at);
            continue;
        }

        gunichar character = g_utf8_get_char(at);
        if (character == BYTE_ORDER_MARK || (at[0] == '\r' && at[1] == '\n'))
            continue;
        g_string_append_unichar(plain, character == '\r'             ? '\n'
                                       : character == NO_BREAK_SPACE ? ' '
                                                                     : character);
    }
    return text_printable(plain->str);
}

static char *stream_text(GBytes *stream)
{
    return stream ? plain_text(g_bytes_get_data(stream, NULL), g_bytes_get_size(stream))
                  : g_strdup("");
}

static Results *parse(const ResultFormat *format, Input input, GError **error)
{
    if (!input.text[strspn(input.text, " \t\n")])
        return fail_null(error, ERROR_INVALID, "no results: the %s is empty",
                         input.is_output ? "output" : "file");

    g_autoptr(Notebook) notebook = notebook_new();
    if (!format->parse(input, notebook, error))
        return NULL;

    g_autoptr(Results) results = notebook_close(notebook, error);
    if (!results)
        return NULL;
    if (results->measurements->len > 0 || (input.is_output && results->failed->len > 0))
        return g_steal_pointer(&results);

    if (results->failed->len > 0)
        return fail_null(error, ERROR_INVALID, "no results: '%s' failed, and nothing succeeded",
                         (char *)results->failed->pdata[0]);
    return fail_null(error, ERROR_INVALID, "no results: expected %s", format->source);
}

Results *format_parse(const ResultFormat *format, const char *bytes, size_t length, GError **error)
{
    if (length > 0 && memchr(bytes, '\0', length))
        return fail_null(error, ERROR_INVALID,
                         "the file has zero bytes, as UTF-16 and archives do; save it as UTF-8");

    g_autofree char *text = plain_text(bytes, length);
    return parse(format, (Input){ .text = text }, error);
}

Results *format_parse_output(const ResultFormat *format, GBytes *out, GBytes *err, GError **error)
{
    g_autofree char *out_text = stream_text(out);
    g_autofree char *err_text = stream_text(err);

    /* Tools announce a case on stderr before they give its result on stdout. */
    g_autofree char *text = g_strconcat(err_text, *err_text ? "\n" : "", out_text, NULL);
    return parse(format, (Input){ .text = text, .is_output = true }, error);
}
