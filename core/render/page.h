/* page.h - a document being written, in terminal text, Markdown or Remarkup.
 *
 * Sections say what to show, and a Markup says how. Other people's text goes through page_code or
 * page_plain, or into a table's cell or a block, which all keep it text.
 */
#pragma once

#include "core/render/markups.h"
#include "core/strings.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TONE_NONE,
    TONE_BAD,
    TONE_GOOD,
    TONE_DOUBTFUL,
    TONE_STRONG,
} Tone;

typedef enum {
    COLUMN_TEXT,
    COLUMN_CODE,
    COLUMN_NUMBER,
} ColumnKind;

typedef struct {
    const char *title;
    ColumnKind kind;
} Column;

typedef struct {
    const char *text;
    Tone tone;
} Cell;

typedef struct {
    const Column *columns;
    guint width;
    GArray *cells; /* Row by row. */
} Table;

typedef struct Page Page;

/* The first three take one printable line, and return it marked up. */
struct Markup {
    const char *(*plain)(Page *page, const char *text);
    const char *(*code)(Page *page, const char *text);
    const char *(*toned)(Page *page, const char *marked_up, Tone tone);
    void (*table)(Page *page, const Table *table);
    void (*block)(Page *page, const char *printable);
    void (*start_section)(Page *page, const char *title, bool is_folded);
    void (*end_section)(Page *page, bool is_folded);
    bool can_fold;
};

/* Review systems look for mentions, references and links after escapes are undone, so only an
 * invisible character in them keeps them text. */
#define WORD_JOINER "\u2060"

/* Parts that markups share. `number_rule` underlines a column of numbers. */
void write_pipe_table(Page *page, const Table *table, const char *number_rule,
                      const char *(*code)(Page *page, const char *text));
void start_bold_section(Page *page, const char *title, bool is_folded);
void end_plain_section(Page *page, bool is_folded);

struct Page {
    const Markup *markup;
    GString *text;
    GStringChunk *strings; /* Whatever the functions here return lives as long as the page. */
    bool is_in_fold;
};

Page *page_new(const Markup *markup);

/* Frees the page, and returns its text. */
char *page_finish(Page *page);

#define page_keep(page, text) strings_keep((page)->strings, text)
#define page_format(page, ...) strings_format((page)->strings, __VA_ARGS__)

/* "1 row", "2 rows". */
const char *page_count(Page *page, size_t count, const char *noun);

const char *page_plain(Page *page, const char *text);
const char *page_code(Page *page, const char *text);
const char *page_toned(Page *page, const char *marked_up, Tone tone);

void page_paragraph(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_block(Page *page, const char *text);

/* The title is our own text. A folded section takes a click to open, where the markup can. */
void page_start_section(Page *page, const char *title, bool is_folded);
void page_end_section(Page *page);

Table table_start(const Column *columns, guint width);
void table_add(Page *page, Table *table, const char *text, Tone tone);

/* Writes the table, if it has rows, and frees it. */
void page_table(Page *page, Table *table);
