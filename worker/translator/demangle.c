/* demangle.c - compare a symbol with a name as reports show it, using libiberty without its heap.
 */
#include "worker/translator/hooks.h"

#include "worker/translator/cpu.h"

#define DMGL_ANSI 2

typedef void Consumer(const char *text, size_t length, void *data);

int cplus_demangle_v3_callback(const char *symbol, int options, Consumer *consume, void *data);
int rust_demangle_callback(const char *symbol, int options, Consumer *consume, void *data);

/* rules.mk gives libiberty these for the C library's. It only formats numbers, and copes with
 * having no memory. */
void *demangle_no_memory(void);
int demangle_sprintf(char *text, const char *pattern, long number);
int demangle_checked_sprintf(char *text, int flag, size_t size, const char *pattern, long number);

__attribute__((used)) void *demangle_no_memory(void)
{
    return NULL;
}

__attribute__((used)) int demangle_sprintf(char *text, const char *pattern, long number)
{
    return (int)format(text, sizeof "18446744073709551615", pattern, number);
}

/* NOLINTNEXTLINE(misc-unused-parameters): they are those of __sprintf_chk. */
__attribute__((used)) int demangle_checked_sprintf(char *text, int flag, size_t size,
                                                   const char *pattern, long number)
{
    return demangle_sprintf(text, pattern, number);
}

/* Moves past the part of the name that the text matches, or to NULL. */
static void match_part(const char *text, size_t length, void *data)
{
    const char **rest = data;

    if (*rest)
        *rest = length <= strlen(*rest) && !memcmp(*rest, text, length) ? *rest + length : NULL;
}

static bool demangles_to(const char *symbol, const char *name)
{
    Borrowed borrowed;
    const char *rest = name;

    registers_borrow(&borrowed);
    bool is_mangled = rust_demangle_callback(symbol, DMGL_ANSI, match_part, &rest);
    if (!is_mangled) {
        rest = name;
        is_mangled = cplus_demangle_v3_callback(symbol, DMGL_ANSI, match_part, &rest);
    }
    registers_return(&borrowed);
    return is_mangled && rest && !*rest;
}

/* Where the suffix of a clone starts, as in parse.isra.0. Rust writes "::" as two dots. */
static const char *suffix_of(const char *symbol)
{
    const char *dot = strchrnul(symbol, '.');

    while (dot[0] && dot[1] == '.')
        dot = strchrnul(dot + 2, '.');
    return dot;
}

/* The cold part of a function is jumped to, and has no return address of its own. */
static bool is_cold(const char *suffix)
{
    while (*suffix && !after_prefix(suffix, ".cold"))
        suffix = strchrnul(suffix + 1, '.');
    return *suffix;
}

bool symbol_is_named(const char *symbol, const char *name)
{
    const char *suffix = suffix_of(symbol);
    char plain[PATH_SIZE];

    if (!strcmp(symbol, name))
        return true;
    if (is_cold(suffix))
        return false;

    format(plain, MIN(suffix - symbol + 1, PATH_SIZE), "%s", symbol);
    return !strcmp(plain, name) ||
           ((after_prefix(plain, "_Z") || after_prefix(plain, "_R")) && demangles_to(plain, name));
}
