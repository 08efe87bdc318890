/* words.h - the lines, words and numbers of a tool's text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double value; /* NaN if there is none. */
    double step;  /* What one more in its last printed digit is worth. */
} Number;

/* Walks a text: `g_auto(Line) line = { .rest = text }; while (line_next(&line)) …` */
typedef struct {
    const char *rest;
    const char *raw; /* Where the line starts in the input. */
    char *text;      /* Without the blanks at its end. */
    char **words;
    size_t count;  /* Of words. */
    size_t number; /* From 1. */
    bool is_open;  /* The input ends here with no line break, so the line may have been cut. */
} Line;

/* Passes over blank lines. */
bool line_next(Line *line);
void line_clear(Line *line);

/* The word, or "" past the last. */
const char *line_word(const Line *line, size_t index);

/* The words from `start` up to `end`, with one space between them. A new string. */
char *line_join(const Line *line, size_t start, size_t end);

/* A whole word such as 12, -0.50 or 1.5e+09. */
Number word_number(const char *word);

/* The same, where commas may part the thousands. */
Number word_grouped_number(const char *word);

bool word_is_number(const char *word);
bool word_is_digits(const char *word);

/* Removes the suffix, and returns whether it was there. */
bool word_cut_suffix(char *word, const char *suffix);

/* How many ns a unit from "ps" to "s" is; NaN for any other word. */
double word_nanoseconds(const char *unit);

Number number_times(Number number, double factor);

/* A map that owns its keys, which are strings. */
GTree *word_tree_new(GDestroyNotify free_value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)
