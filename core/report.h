/* report.h - render a report. The report is a JSON document (docs/reports.md); these only read it.
 */
#pragma once

#include "core/json.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_COLOURED_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
} ReportFormat;

/* Reads "text", "markdown" or "json". */
bool report_format_parse(const char *name, ReportFormat *format, GError **error);

char *report_render(const json_t *report, ReportFormat format);

/* An inconclusive report for a revision that could not be weighed at all. */
json_t *report_new_unmeasured(const char *reason);
