/* comment.h - what is posted on a review: the summary, a status's line, and notes on lines. */
#pragma once

#include "core/json.h"
#include "core/render/markups.h"

typedef struct {
    const json_t *revision; /* As the API shows it. */
    const char *link;       /* To its page. The comment ends with it. */

    /* These may be NULL. */
    const char *commit;
    const json_t *report;
    const json_t *earlier_revision, *earlier_report;
    const char *landed_with;
    const char *notice; /* The answer to a command. */

    bool is_brief; /* The report has been posted already. */
} Summary;

/* Leaves out the parts that would take it past `limit` bytes. */
char *comment_render(const Summary *summary, const Markup *markup, size_t limit);

/* One short line of plain text. */
char *comment_render_status(const Summary *summary);

/* The added lines that a regression is blamed on, the costliest first: an array of {file,
 * base_file, line, text, identity}. The identity stays the same when the line only moves. */
json_t *comment_list_notes(const json_t *report, const Markup *markup);
