/* sections.h - the parts of a rendered report. Each writes nothing if it has nothing to say. */
#pragma once

#include "core/render/page.h"
#include "core/render/report.h"

typedef void (*Section)(Page *page, const json_t *report);

/* report.c: all of them in order, and then NULL. */
extern const Section report_sections[];

/* headline.c */
void render_headline(Page *page, const json_t *report);
void render_sides(Page *page, const json_t *report);
void render_failures(Page *page, const json_t *report);
void render_notes(Page *page, const json_t *report);

/* rows.c */
void render_moved_rows(Page *page, const json_t *report);
void render_overview(Page *page, const json_t *report);

bool row_is(const json_t *row, const char *status);

/* "+3.95%"; from a base of zero, the amount itself; nothing if the sides were not compared. */
const char *row_change(Page *page, const json_t *row);
const char *row_threshold(Page *page, const json_t *row);

/* variants.c */
void render_variants(Page *page, const json_t *report);

/* A sentence that starts with a space, or nothing. */
const char *render_mean(Page *page, const json_t *report);

/* blame.c */
void render_blame(Page *page, const json_t *report);
void render_unexecuted(Page *page, const json_t *report);

/* events.c */
void render_events(Page *page, const json_t *report);

/* The metric's name, and whether it was simulated. */
const char *row_metric(Page *page, const json_t *row);

/* functions.c */
void render_functions(Page *page, const json_t *report);

/* manifests.c */
void render_manifests(Page *page, const json_t *report);

/* loops.c */
void render_loops(Page *page, const json_t *report);

/* For a report that has only estimates, and so no verdict. */
void render_estimate_headline(Page *page, const json_t *report);

/* "function (file:line)", not yet marked up. */
const char *loop_name(Page *page, const json_t *loop);

/* In a benchmark; any other was read from a file. */
bool loop_has_run(const json_t *loop);

/* pipeline.c */
void render_pipeline(Page *page, const json_t *loop);
void render_resources(Page *page, const json_t *report, const json_t *loop);

/* junit.c and csv.c: whole documents, for programs. */
char *render_junit(const json_t *report);
char *render_csv(const json_t *report);

/* report.c: a member's number as people read it, or "-" if it is null. */
const char *render_number(Page *page, const json_t *object, const char *key, const char *unit);

/* Of a list's items that have text under `key`: the first few of each benchmark, to a limit. */
GPtrArray *render_first_of_each(const json_t *list, const char *key, size_t each, size_t limit);
