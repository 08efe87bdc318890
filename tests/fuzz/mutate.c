/* mutate.c - small random changes to an input: to its bytes, lines, numbers or JSON values. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define PICK(list) (list)[below(random, G_N_ELEMENTS(list))]

/* What means something to a parser, or to whatever shows its result. */
static const char *const tokens[] = {
    "",
    " ",
    "\t",
    "\n",
    "\r",
    "\r\n",
    "\\",
    "\"",
    "'",
    "`",
    "```",
    "|",
    "#",
    ",",
    ":",
    ";",
    "/",
    ".",
    "../",
    "{",
    "}",
    "[",
    "]",
    "(",
    "*",
    "%",
    "%s%n",
    "%00",
    "=1+1",
    "$(x)",
    "@name",
    "<b>",
    "&amp;",
    "</script>",
    "[a](http://b.invalid)",
    "\n/close",
    "\033[31m",
    "\xFF",
    "\xC3",
    "Å",
    "\uFEFF",
    "\u202E",
    "\u2028",
    "\uFFFF",
    "\U0001F422",
    "0",
    "-1",
    "1e999",
    "nan",
    "4294967296",
    "9223372036854775807",
    "18446744073709551616",
};

static const char *const values[] = {
    "null",
    "true",
    "0",
    "-1",
    "0.5",
    "1e308",
    "-1e308",
    "1e-308",
    "2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "\"\"",
    "\"1\"",
    "[]",
    "[null]",
    "[[]]",
    "{}",
    "[{}]",
};

static size_t below(GRand *random, size_t limit)
{
    return limit ? g_rand_int(random) % limit : 0;
}

/* A place in a JSON document: a member, or with no key an item. */
typedef struct {
    json_t *parent;
    const char *key;
    size_t index;
    json_t *value;
} Place;

static void list_places(json_t *parent, GArray *places)
{
    Place place = { .parent = parent };
    json_array_foreach(parent, place.index, place.value)
        list_places(place.value, g_array_append_val(places, place));
    json_object_foreach(parent, place.key, place.value)
        list_places(place.value, g_array_append_val(places, place));
}

static json_t *make_value(const json_t *old, const json_t *other, GRand *random)
{
    if (below(random, 4) == 0)
        return json_deep_copy(other);
    if (!json_is_string(old) || below(random, 3) == 0)
        return json_loads(PICK(values), JSON_DECODE_ANY, NULL);

    g_autofree char *text = g_strconcat(below(random, 2) ? json_string_value(old) : "",
                                        PICK(tokens), PICK(tokens), NULL);
    return json_text(text);
}

static bool change_value(json_t *root, GRand *random)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    list_places(root, places);
    if (places->len == 0)
        return false;

    Place place = g_array_index(places, Place, below(random, places->len));
    Place other = g_array_index(places, Place, below(random, places->len));
    size_t choice = below(random, 5);

    if (choice == 0 && place.key)
        json_object_del(place.parent, place.key);
    else if (choice == 0)
        json_array_remove(place.parent, place.index);
    else if (choice == 1 && !place.key)
        json_array_append_new(place.parent, json_deep_copy(place.value));
    else if (place.key)
        json_object_set_new(place.parent, place.key, make_value(place.value, other.value, random));
    else
        json_array_set_new(place.parent, place.index, make_value(place.value, other.value, random));
    return true;
}

/* Of the part that holds `at`, or of the whole input. */
static bool change_json(GString *input, size_t at, GRand *random)
{
    const char *mark = g_strrstr_len(input->str, (gssize)at, PART_MARK);
    const char *start = mark ? strchrnul(mark, '\n') : input->str;
    start += strcspn(start, "{[");

    json_error_t end;
    g_autoptr(json_t) root = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &end);
    if (!root || !change_value(root, random))
        return false;

    g_autofree char *text = json_print(root);
    gssize place = start - input->str;
    g_string_insert(g_string_erase(input, place, end.position), place, text);
    return true;
}

static size_t line_start(const GString *text, size_t at)
{
    const char *before = memrchr(text->str, '\n', at);
    return before ? before + 1 - text->str : 0;
}

static size_t line_length(const GString *text, size_t start)
{
    return MIN(strcspn(text->str + start, "\n") + 1, text->len - start);
}

static void change_text(GString *input, size_t at, const GString *other, GRand *random)
{
    size_t line = line_start(input, at), from = line_start(other, below(random, other->len));
    size_t word = strcspn(input->str + at, " \t\n,:\"");

    switch (below(random, 8)) {
    case 0:
        g_string_truncate(input, at);
        break;
    case 1:
        g_string_erase(input, line, line_length(input, line));
        break;
    case 2:
        g_string_insert_len(input, line, other->str + from, line_length(other, from));
        break;
    case 3:
        g_string_erase(input, at, line_length(input, at) - (input->str[at] != '\0'));
        break;
    case 4:
        g_string_overwrite_len(input, at, &(char){ (char)below(random, 256) }, 1);
        break;
    case 5:
        g_string_insert(input, at, PICK(tokens));
        break;
    default:
        g_string_insert(g_string_erase(input, at, word), at, PICK(tokens));
    }
}

/* Nothing moves, since an ELF file's parts find each other by their offsets. */
static void change_number(GString *input, size_t at, GRand *random)
{
    size_t width = 1 << below(random, 4);
    at -= at % width;
    width = MIN(width, input->len - at);

    guint64 old = 0;
    memcpy(&old, input->str + at, width);
    const guint64 numbers[] = {
        0, -1, old + 1, old - 1, old + 4096, old ^ 1ULL << below(random, 8 * width), input->len,
    };
    memcpy(input->str + at, &PICK(numbers), width);
}

void fuzz_mutate(GString *input, const GString *other, GRand *random)
{
    size_t at = below(random, input->len);
    if (elf_file_in((Given){ input->str, input->len, NULL }).size > 0)
        change_number(input, at, random);
    else if (below(random, 5) == 0 || !change_json(input, at, random))
        change_text(input, at, other, random);
}
