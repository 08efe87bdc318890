/* fuzz.h - give any bytes to a parser, and check what must hold whatever they are.
 *
 * Where a parser asks the world, the input answers. It then has parts, each under a line "%% KEY",
 * and a question gets the first part whose key it contains:
 *
 *     %% /pulls/1
 *     {"title": "Parse faster"}
 */
#pragma once

#include "core/json.h"

#define PART_MARK "%% "

typedef struct {
    const char *text; /* A NUL follows its last byte. */
    size_t size;
    const char *option; /* From the target's row. */
} Given;

typedef struct {
    const char *name;
    void (*try)(Given given);
    const char *option;
} FuzzTarget;

/* Ends with an empty one. */
extern const FuzzTarget fuzz_targets[];

/* Exits if there is none. */
const FuzzTarget *fuzz_find(const char *name);
void fuzz_try(const FuzzTarget *target, const void *bytes, size_t size);

/* Changes the input a little, and JSON in it as JSON. `other` is a seed to borrow from. */
void fuzz_mutate(GString *input, const GString *other, GRand *random);

/* These two free what they return when the try ends. The first gives NULL if no key fits. */
const char *answer_to(const char *question);
const char *kept(char *text);

/* A file in memory, which the caller closes. */
int file_of(const void *bytes, size_t size);

/* The input from where an ELF file starts in it; empty if none does. */
Given elf_file_in(Given given);

/* Puts stand_in_NAME in the place of a function that would run a program or use the network.
 * If some targets need the function itself, the second gives it as original_NAME. */
#define STAND_IN(name) __typeof__(name) stand_in_##name __asm__("__wrap_" #name)
#define ORIGINAL(name) __typeof__(name) original_##name __asm__("__real_" #name)

/* In this folder, the input's parts are the files. */
#define ANSWERING_FOLDER "(the input)"

#define expect(truth) ((truth) ? (void)0 : give_up(G_STRLOC, #truth, ""))
#define expect_of(text, truth) ((truth) ? (void)0 : give_up(G_STRLOC, #truth, text))
G_NORETURN void give_up(const char *place, const char *truth, const char *text);

/* There is a result or an error with a message, and never both. Returns whether the former. */
static inline bool expect_outcome(bool has_result, const GError *error)
{
    expect(has_result == !error);
    if (error)
        expect(*error->message);
    return has_result;
}

/* UTF-8 that does nothing to a terminal. */
void expect_printable(const char *text);

/* `pattern` is a constant, in which ^ and $ hold at each line. */
bool has_match(const char *pattern, const char *text);
const char *without(const char *pattern, const char *text);

/* With a byte-order mark and CRLF. NULL unless the input is plain text, which that cannot alter. */
const char *saved_on_windows(Given given);
