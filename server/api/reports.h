/* reports.h - answer with a report, in the format that the request asks for. */
#pragma once

#include "core/render/report.h"
#include "server/http/request.h"

/* Reads the parameter `format`; JSON by default. */
bool report_format_read(const Request *request, ReportFormat *format, GError **error);

Reply *report_reply(const json_t *report, ReportFormat format);
