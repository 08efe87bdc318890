#include "core/formats/documents.h"

#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\n"
#define LENIENT (JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

static size_t string_length(const char *start)
{
    const char *at = start + 1;
    while (*at && *at != '"' && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at - start + (*at == '"');
}

static bool is_not_finite(const char *word, size_t length)
{
    static const char *const names[] = { "nan", "inf", "infinity" };

    size_t sign = *word == '-' || *word == '+';
    if (!g_ascii_isalpha(word[sign]))
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (length - sign == strlen(names[i]) &&
            g_ascii_strncasecmp(word + sign, names[i], length - sign) == 0)
            return true;
    return false;
}

/* Whether JSON's punctuation lets a token that starts with `next` follow one that starts with
 * `last`. Stopping where it does not keeps a stray brace from swallowing the results after it. */
static bool may_follow(char last, char next)
{
    bool wants_value = strchr("[:,", last) != NULL;
    if (last == '{')
        return next == '"' || next == '}';
    return wants_value ? !strchr(":,}", next) : strchr(":,]}", next) != NULL;
}

/* Copies the object at *at as far as it looks like JSON. Returns whether that was to its end. */
static bool copy_object(const char **at, GString *copy)
{
    const char *uncopied = *at;
    size_t depth = 0;
    char last = ':';
    bool is_json;

    do {
        const char *token = *at += strspn(*at, BLANKS);
        if (!(is_json = *token && may_follow(last, *token)))
            break;

        size_t length = *token == '"' ? string_length(token) : strcspn(token, BLANKS "{}[]:,\"");
        *at += MAX(length, 1);
        if (is_not_finite(token, *at - token)) {
            g_string_append(g_string_append_len(copy, uncopied, token - uncopied), "null");
            uncopied = *at;
        }

        last = *token;
        depth += (last == '{' || last == '[') - (last == '}' || last == ']');
    } while (depth > 0);

    g_string_append_len(copy, uncopied, *at - uncopied);
    return is_json;
}

json_t *document_at(const char **at)
{
    g_autoptr(GString) copy = g_string_new(NULL);
    return copy_object(at, copy) ? json_loadb(copy->str, copy->len, LENIENT, NULL) : NULL;
}

static bool has_mark(const DocumentKind *kind, const char *text)
{
    for (const char *const *mark = kind->marks; *mark; mark++)
        if (strstr(text, *mark))
            return true;
    return false;
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static bool read_object(const char *text, const char **at, const DocumentKind *kind,
                        Notebook *notebook, GError **error)
{
    const char *start = *at;
    g_autoptr(GString) copy = g_string_new(NULL);
    bool is_whole = copy_object(at, copy);

    if (!is_whole && !**at && (strchr(copy->str, '"') || start == text))
        return fail_truncated(error, "the JSON that starts on line %zu does not end",
                              line_of(text, start));
    if (!has_mark(kind, copy->str))
        return true;
    if (!is_whole)
        return fail(error, ERROR_INVALID, "the JSON is truncated or malformed on line %zu",
                    line_of(text, *at));

    json_error_t cause;
    size_t flags = LENIENT | (kind->repeats_keys ? 0 : JSON_REJECT_DUPLICATES);
    g_autoptr(json_t) root = json_loadb(copy->str, copy->len, flags, &cause);
    if (!root)
        return fail(error, ERROR_INVALID, "malformed JSON on line %zu: %s",
                    line_of(text, start) + cause.line - 1, cause.text);
    return kind->read((Document){ root, copy->str }, notebook, error);
}

bool documents_read(const char *text, const DocumentKind *kind, Notebook *notebook, GError **error)
{
    for (const char *at = text; *(at = strchrnul(at, '{'));)
        if (!read_object(text, &at, kind, notebook, error))
            return false;
    return true;
}

Number document_number(const json_t *value, double factor)
{
    if (json_is_string(value))
        return number_times(word_number(json_string_value(value)), factor);
    return (Number){ json_is_number(value) ? json_number_value(value) * factor : NAN, 0 };
}

size_t document_add_samples(Notebook *notebook, Entry entry, const json_t *value, double factor)
{
    size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *sample = json_is_array(value) ? json_array_get(value, i) : value;
        entry.number = document_number(sample, factor);
        notebook_add(notebook, entry);
    }
    return count;
}
