/* sections.h - the parts of a rendered report. Each writes nothing if it has nothing to say. */
#pragma once

#include "core/json.h"
#include "core/render/page.h"

/* headline.c */
void render_headline(Page *page, const json_t *report);
void render_sides(Page *page, const json_t *report);
void render_failures(Page *page, const json_t *report);
void render_notes(Page *page, const json_t *report);

/* rows.c */
void render_moved_rows(Page *page, const json_t *report);
void render_overview(Page *page, const json_t *report);

/* The rows that are not unchanged: those that decide first, and of those the worst. */
GPtrArray *rows_of_note(const json_t *report);

bool row_is(const json_t *row, const char *status);

/* "+3.95%"; from a base of zero, the amount itself; nothing if the sides were not compared. */
const char *row_change(Page *page, const json_t *row);

/* functions.c */
void render_functions(Page *page, const json_t *report);

/* report.c: a member's number as people read it, or "-" if it is null. */
const char *render_number(Page *page, const json_t *object, const char *key, const char *unit);
