#include "worker/explain/source_text.h"

#include <string.h>

/* How far above a line its declaration is looked for. */
#define MAX_DECLARATION 2000

/* How a language that is not like C starts a comment, and how it opens and closes a long one. */
typedef struct {
    const char *suffixes, *start, *open, *close;
} Comments;

static const Comments languages[] = {
    { "js mjs cjs jsx ts tsx java kt scala cs php", "//", "/*", "*/" },
    { "lua", "--", "--[[", "]]" },
    { "py pyx", "#", "\"\"\"", "\"\"\"" },
    { "pl pm", "#", "=head", "=cut" },
};

static bool is_name_part(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

bool text_next_name(const char **at, GString *name)
{
    while (**at && !is_name_part(**at))
        ++*at;

    g_string_truncate(name, 0);
    while (is_name_part(**at))
        g_string_append_c(name, *(*at)++);
    return name->len > 0;
}

bool text_has_name(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; length > 0 && (at = strstr(at, name)); at += length)
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[length]))
            return true;
    return false;
}

bool text_differs_only_in_digits(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, G_CSET_DIGITS);
        other += strspn(other, G_CSET_DIGITS);
        if (!*one || *one != *other)
            return *one == *other;
    }
}

static bool has_suffix(const char *path, const char *suffixes)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = dot && !strchr(dot, '/') ? g_ascii_strdown(dot + 1, -1) : NULL;
    return suffix && text_has_name(suffixes, suffix);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r");
}

/* Returns the end of the string that starts here, or of the line. */
static const char *skip_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at + 1 : at;
}

/* Grammars, assembly and templates go through the preprocessor too. */
static bool is_hash_comment(const char *text)
{
    return *text == '#' &&
           !g_regex_match_simple("^#(!|(\\w*define|undef|include|if|el(se|if)|endif|pragma))", text,
                                 G_REGEX_RAW, 0);
}

/* Only whole lines count, since a script's strings and patterns may hold any of the marks. */
static bool is_all_comment(const Comments *marks, const char *text, bool *is_in_comment)
{
    bool opens = !*is_in_comment && g_str_has_prefix(text, marks->open);
    if (!opens && !*is_in_comment) {
        /* A long string of Python's ends with the mark that would open a docstring. */
        const char *mark =
            g_str_equal(marks->open, marks->close) ? strstr(text, marks->open) : NULL;
        *is_in_comment = mark && mark == g_strrstr(text, marks->open);
        return g_str_has_prefix(text, marks->start);
    }

    const char *end = strstr(opens ? text + strlen(marks->open) : text, marks->close);
    *is_in_comment = !end;
    return !end || !*skip_spaces(end + strlen(marks->close));
}

static const Comments *comments_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (has_suffix(path, languages[i].suffixes))
            return &languages[i];
    return NULL;
}

char *text_code_of(const char *path, const char *line, bool *is_in_comment)
{
    const char *at = skip_spaces(line);
    if (!path_is_c_like(path)) {
        const Comments *marks = comments_of(path);
        bool is_comment = marks ? is_all_comment(marks, at, is_in_comment) : is_hash_comment(at);
        return g_strchomp(g_strdup(is_comment ? "" : line));
    }

    GString *code = g_string_new(NULL);
    while (*at && (*is_in_comment || !g_str_has_prefix(at, "//"))) {
        const char *next = at + 1;

        if (g_str_has_prefix(at, *is_in_comment ? "*/" : "/*")) {
            *is_in_comment = !*is_in_comment;
            next++;
        } else if (!*is_in_comment && !g_ascii_isspace(*at)) {
            next = *at == '"' && (at == line || at[-1] != '\'') ? skip_string(at) : next;
            g_string_append_len(code, at, next - at);
        }
        at = next;
    }
    return g_string_free(code, FALSE);
}

bool text_sets_flags(const char *path, const char *line)
{
    return !path_is_c_like(path) && !path_is_prose(path) &&
           g_regex_match_simple(
               "(^|[\\s\"'=(])-(O[0-3sgz]|Ofast|f[a-z]{3}|m(arch|tune|no-|avx|sse)|D\\w)|"
               "opt-level|\\blto\\b|codegen-units|BUILD_TYPE|buildtype",
               line, G_REGEX_RAW, 0);
}

static bool is_continued(const char *line)
{
    return g_str_has_suffix(line, "\\") || g_str_has_suffix(line, "\\\r");
}

/* Leaves `*at` after the macro's name. */
static bool starts_macro(const char **at, GString *name)
{
    return *skip_spaces(*at) == '#' && text_next_name(at, name) &&
           g_str_equal(name->str, "define") && text_next_name(at, name);
}

/* NAME in "static const int NAME[4] = {", "const NAME: usize =" or "var NAME int =". */
static char *assigned_name(const char *line)
{
    size_t length = strcspn(line, "=(");
    if (line[length] != '=' || line[length + 1] == '=')
        return NULL;

    g_autofree char *left = g_strndup(line, length);
    const char *colon = strstr(left, ": ");
    left[MIN(strcspn(left, "["), colon ? (size_t)(colon - left) : length)] = '\0';

    g_autoptr(GString) name = g_string_new(NULL);
    char *last = NULL;
    for (const char *at = left; text_next_name(&at, name);) {
        bool is_after_var = g_strcmp0(last, "var") == 0;
        g_free(last);
        last = g_strdup(name->str);
        if (is_after_var)
            break;
    }
    return last;
}

static bool is_in_capitals(const char *name)
{
    return name && strlen(name) > 1 && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

/* As in "TOP = 0;" or "STACK[TOP].type = 0;", where no type comes before the name. */
static bool is_assignment(const char *line)
{
    return g_regex_match_simple("^\\s*[^\\s[=]+(\\[.*)?\\s*\\W{0,2}=[^;]*;", line, G_REGEX_RAW, 0);
}

char *text_defined_name(GStrv lines, guint index)
{
    guint first = index;
    while (first > 0 && is_continued(lines[first - 1]))
        first--;

    g_autoptr(GString) macro = g_string_new(NULL);
    const char *at = lines[first];
    if (starts_macro(&at, macro))
        return g_strdup(macro->str);

    g_autofree char *own = assigned_name(lines[index]);
    if (is_in_capitals(own) && !is_assignment(lines[index]))
        return g_steal_pointer(&own);

    /* A declaration at the top level starts in the first column, and so does a function's end. */
    first = index;
    while (first > 0 && index - first < MAX_DECLARATION && !is_name_part(*lines[first]) &&
           (first == index || *lines[first] != '}'))
        first--;
    return is_name_part(*lines[first]) ? assigned_name(lines[first]) : NULL;
}

void text_visit_macros(GStrv lines, void (*visit)(const char *name, const char *body, void *data),
                       void *data)
{
    g_autoptr(GString) name = g_string_new(NULL), body = g_string_new(NULL);

    for (; *lines; lines++) {
        const char *at = *lines;
        if (!starts_macro(&at, name))
            continue;

        g_string_assign(body, at);
        while (is_continued(*lines) && lines[1])
            g_string_append(body, *++lines);
        visit(name->str, body->str, data);
    }
}

bool path_is_header(const char *path)
{
    return has_suffix(path, "h hh hpp hxx inc inl def");
}

bool path_is_compiled(const char *path)
{
    return has_suffix(path, "c cc cpp cxx rs go zig d f f90 adb");
}

bool path_is_c_like(const char *path)
{
    return path_is_header(path) || path_is_compiled(path);
}

bool path_has_long_comments(const char *path)
{
    return path_is_c_like(path) || comments_of(path);
}

bool path_is_prose(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return has_suffix(path, "md rst adoc html tex texi 1 3") || is_in_capitals(name) ||
           g_str_has_prefix(name, "ChangeLog") || g_str_has_prefix(name, "README");
}
