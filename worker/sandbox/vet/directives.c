#include "worker/sandbox/vet/directives.h"

#include <ctype.h>
#include <string.h>

#define MAX_RAW_DELIMITER 16

/* Reads text as the compiler hands it to the assembler: literals joined, and escapes decoded. It
 * may start anywhere, so it need not know what is inside a literal. */
typedef struct {
    const char *at, *end;
} Reader;

static bool is_one_of(int character, const char *set)
{
    return character > 0 && strchr(set, character);
}

static int peek(const Reader *reader)
{
    return reader->at < reader->end ? (unsigned char)*reader->at : -1;
}

static bool take(Reader *reader, char wanted)
{
    bool is_there = peek(reader) == wanted;
    reader->at += is_there;
    return is_there;
}

static void skip_raw_delimiter(Reader *reader)
{
    for (int i = 0; i < MAX_RAW_DELIMITER && peek(reader) > ' ' && !strchr("()\"", *reader->at);
         i++)
        reader->at++;
}

/* Line markers stand between literals that come from different files. */
static void skip_gap(Reader *reader)
{
    for (bool is_marker = false; reader->at < reader->end; reader->at++) {
        is_marker = *reader->at == '#' || (is_marker && *reader->at != '\n');
        if (!is_marker && !isspace(peek(reader)))
            return;
    }
}

/* From the end of one literal to the start of the next. */
static bool skip_seam(Reader *reader)
{
    Reader ahead = *reader;
    if (take(&ahead, ')'))
        skip_raw_delimiter(&ahead);
    if (!take(&ahead, '"'))
        return false;

    skip_gap(&ahead);
    bool is_raw = take(&ahead, 'R');
    if (!take(&ahead, '"'))
        return false;
    if (is_raw) {
        skip_raw_delimiter(&ahead);
        take(&ahead, '(');
    }
    *reader = ahead;
    return true;
}

static int read_number(Reader *reader, int base, int most_digits)
{
    static const char digits[] = "0123456789abcdef";
    int value = 0;
    for (const char *digit;
         most_digits-- > 0 && (digit = memchr(digits, tolower(peek(reader)), base)); reader->at++)
        value = (value * base + (int)(digit - digits)) & 0xff;
    return value;
}

/* Leaves the backslash of an escape that is no number. */
static int read_character(Reader *reader)
{
    while (skip_seam(reader))
        continue;

    int character = peek(reader);
    reader->at += character >= 0;
    if (character == '\\' && take(reader, 'x'))
        return read_number(reader, 16, 8);
    if (character == '\\' && is_one_of(peek(reader), "01234567"))
        return read_number(reader, 8, 3);
    return character;
}

/* A directive stands apart, unlike the members in `{ .include = 1 }`. An assembler's macro may
 * supply the rest of its name, as in `.inc\kind`. */
static bool spells(Reader reader, const char *name)
{
    int character, length = 0;
    while (tolower(character = read_character(&reader)) == name[length] && name[length])
        length++;

    if (name[length])
        return character == '\\' && length >= 3;
    return is_one_of(character, " \t\n\\\"") && peek(&reader) != '=';
}

/* As in `options.include`, but not after an escape such as `\n`. */
static bool follows_name(const char *text, const char *at)
{
    const char *start = at;
    while (start > text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return start < at && (start == text || start[-1] != '\\');
}

static bool has_directive_from(char first, const char *text, const char *end)
{
    for (const char *at = text; (at = memchr(at, first, end - at)); at++) {
        Reader reader = { at, end };
        if (read_character(&reader) == '.' &&
            (spells(reader, "include") || spells(reader, "incbin")) && !follows_name(text, at))
            return true;
    }
    return false;
}

bool makes_assembler_read(const char *text, const char *end)
{
    return has_directive_from('.', text, end) || has_directive_from('\\', text, end);
}
