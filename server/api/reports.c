#include "server/api/reports.h"

#include "core/protocol.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/store/revisions.h"

bool report_format_read(const Request *request, ReportFormat *format, GError **error)
{
    const char *name = request_parameter(request, "format");
    return report_format_parse(name ? name : "json", format, NULL) ||
           fail_parameter(error, "'format' must be " REPORT_FORMATS);
}

Reply *report_reply(const json_t *report, ReportFormat format)
{
    static const char *const types[] = {
        [FORMAT_TEXT] = "text/plain; charset=utf-8",
        [FORMAT_MARKDOWN] = "text/markdown; charset=utf-8",
        [FORMAT_JUNIT] = "application/xml",
        [FORMAT_CSV] = "text/csv; charset=utf-8",
    };
    return format == FORMAT_JSON ? reply_text(JSON_TYPE, json_print(report))
                                 : reply_text(types[format], report_render(report, format));
}

static Reply *explain_missing_report(const Request *request, GError **error)
{
    g_autoptr(json_t) revision = store_read_revision(request->transaction, request->revision_id);
    const char *state = json_get_text(revision, "state");

    if (state_is_final(state))
        return fail_null(error, ERROR_CONFLICT, "the revision was %s, so it has no report: %s",
                         state, json_get_text(revision, "error"));

    g_autoptr(GError) not_yet = NULL;
    error_set(&not_yet, ERROR_CONFLICT, "the revision is %s, so it has no report yet", state);
    return reply_for_now(reply_problem(not_yet), TOPIC_END, request->revision_id);
}

Reply *report_show(Request *request, GError **error)
{
    ReportFormat format;
    if (!report_format_read(request, &format, error))
        return NULL;

    g_autoptr(GBytes) stored = store_read_report(request->transaction, request->revision_id);
    if (!stored)
        return explain_missing_report(request, error);
    if (format == FORMAT_JSON)
        return reply_bytes(JSON_TYPE, g_steal_pointer(&stored));

    g_autoptr(json_t) report = json_parse_bytes(stored, NULL);
    return report ? report_reply(report, format)
                  : fail_null(error, ERROR_FAILED, "the stored report is damaged");
}
