/* harness.c - run one try, answer its questions, and end the program if an expectation fails. */
#include "tests/fuzz/fuzz.h"

#include "core/strings.h"
#include "core/text.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *input;
static GPtrArray *kept_texts;

const FuzzTarget *fuzz_find(const char *name)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    g_log_set_fatal_mask("GLib", G_LOG_LEVEL_WARNING);
    json_object_seed(1);

    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(name, target->name) == 0)
            return target;

    g_printerr("there is no such target; tests/fuzz/targets.c lists them\n");
    exit(2);
}

void fuzz_try(const FuzzTarget *target, const void *bytes, size_t size)
{
    g_autofree char *copy = g_malloc0(size + 1);
    input = memcpy(copy, size ? bytes : "", size);

    kept_texts = g_ptr_array_new_with_free_func(g_free);
    target->try((Given){ input, size, target->option });
    g_ptr_array_unref(kept_texts);
}

const char *kept(char *text)
{
    g_ptr_array_add(kept_texts, text);
    return text;
}

const char *answer_to(const char *question)
{
    const char *at = g_str_has_prefix(input, PART_MARK) ? input : strstr(input, "\n" PART_MARK);

    for (const char *next; at; at = next) {
        const char *key = strchr(at, ' ') + 1, *key_end = strchrnul(key, '\n');
        next = strstr(key_end, "\n" PART_MARK);
        if (!memmem(question, strlen(question), key, key_end - key))
            continue;

        const char *end = next ? next : strchr(key_end, '\0');
        return kept(end > key_end ? g_strndup(key_end + 1, end - key_end - 1) : g_strdup(""));
    }
    return NULL;
}

int file_of(const void *bytes, size_t size)
{
    int file = memfd_create("part", MFD_CLOEXEC);
    expect(pwrite(file, bytes, size, 0) == (ssize_t)size);
    return file;
}

Given elf_file_in(Given given)
{
    const char *end = given.text + given.size;
    const char *start = memmem(given.text, given.size, ELFMAG, SELFMAG);
    return start ? (Given){ start, end - start, NULL } : (Given){ end, 0, NULL };
}

void give_up(const char *place, const char *truth, const char *text)
{
    g_autofree char *shown = text_printable(text ? text : "(null)");
    g_printerr("%s\n%s: expected %s\n", shown, place, truth);
    abort();
}

void expect_printable(const char *text)
{
    expect_of(text, g_str_equal(text, kept(text_printable(text))));
}

static GRegex *compile_once(const char *pattern)
{
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);

    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)pattern,
                            g_regex_new(pattern, REGEX_BYTES | G_REGEX_MULTILINE, 0, NULL));
    return g_hash_table_lookup(compiled, pattern);
}

bool has_match(const char *pattern, const char *text)
{
    return g_regex_match(compile_once(pattern), text, 0, NULL);
}

const char *without(const char *pattern, const char *text)
{
    return kept(g_regex_replace_literal(compile_once(pattern), text, -1, 0, " ", 0, NULL));
}

const char *saved_on_windows(Given given)
{
    if (strlen(given.text) != given.size || has_match("[^\\t\\n -~]", given.text))
        return NULL;

    g_auto(GStrv) lines = g_strsplit(given.text, "\n", -1);
    return kept(g_strconcat("\uFEFF", kept(g_strjoinv("\r\n", lines)), NULL));
}
