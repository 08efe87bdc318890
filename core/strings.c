#include "core/strings.h"

#include <string.h>

const char *strings_keep(GStringChunk *chunk, char *text)
{
    const char *kept = text ? g_string_chunk_insert(chunk, text) : NULL;
    g_free(text);
    return kept;
}

const char *strings_format(GStringChunk *chunk, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return strings_keep(chunk, text);
}

void string_replace(char **place, char *text)
{
    g_free(*place);
    *place = text;
}

const char *string_without_prefix(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

int strings_compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

size_t byte_order_mark_length(const char *text, size_t size)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}
