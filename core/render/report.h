/* report.h - render a report, which is a JSON document (docs/reference/report-json.md).
 * These only read it. */
#pragma once

#include "core/json.h"

/* The `engine` of a report that compares uploads, or counts that were measured earlier. */
#define ENGINE_IMPORTED "imported"
#define ENGINE_STORED "stored"

typedef enum {
    FORMAT_TEXT,
    FORMAT_COLOURED_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_JUNIT,
    FORMAT_CSV,
} ReportFormat;

#define REPORT_FORMATS "text, json, markdown, junit or csv"

bool report_format_parse(const char *name, ReportFormat *format, GError **error);

char *report_render(const json_t *report, ReportFormat format);

/* The dashboard's page for the report, with its script and style. `log` lists {step, text}. */
char *report_render_html(json_t *report, json_t *log);

const json_t *report_find_row(const json_t *report, const char *benchmark, const char *metric);

/* The rows that are not unchanged: those that decide first, and of those the worst. */
GPtrArray *report_rows_of_note(const json_t *report);

/* Orders all rows' entries, so that the first is the main cause of the verdict. */
void blame_sort(json_t *report);
