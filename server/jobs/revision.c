#include "server/jobs/revision.h"

#include "core/fields.h"
#include "core/verdict/verdict.h"
#include "server/jobs/parts.h"
#include "server/store/results.h"

static bool check_report(const json_t *value, GError **error)
{
    return (field_matches(json_object_get(value, "verdict"),
                          "regressed|inconclusive|improved|unchanged") &&
            json_is_array(json_object_get(value, "rows"))) ||
           fail(error, ERROR_INVALID, "must have a verdict and rows");
}

const json_t *revision_job_report(const json_t *outcome, GError **error)
{
    static const Field fields[] = { { "report", check_report, REQUIRED }, { 0 } };

    if (json_object_size(outcome) == 0)
        return fail_null(error, ERROR_INVALID, "give either a 'report' or a 'refusal'");
    return fields_check(outcome, fields, error) ? json_object_get(outcome, "report") : NULL;
}

bool revision_job_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    if (json_object_get(outcome, "plan"))
        return parts_queue(transaction, job, outcome, error);

    const json_t *report = revision_job_report(outcome, error);
    store_keep_failures(transaction, job.project_id, report);
    if (report)
        store_end_revision(transaction, job.revision_id, &(Outcome){ "done", .report = report });
    return report;
}

void revision_job_show(Transaction *transaction, Job job, const char *state, const char *progress)
{
    store_set_progress(transaction, job.revision_id, state, progress);
}

void revision_job_give_up(Transaction *transaction, Job job, const char *reason, bool is_refusal)
{
    g_autoptr(json_t) report = is_refusal ? NULL : report_new_unmeasured(reason);
    store_end_revision(transaction, job.revision_id,
                       is_refusal ? &(Outcome){ "refused", .error = reason }
                                  : &(Outcome){ "done", .report = report });
}
