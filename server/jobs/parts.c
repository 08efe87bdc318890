#include "server/jobs/parts.h"

#include "core/fields.h"
#include "core/labels.h"
#include "core/parts/merge.h"
#include "core/parts/plan.h"
#include "core/verdict/verdict.h"
#include "server/jobs/revision.h"
#include "server/store/fleet.h"
#include "server/store/results.h"

/* The base's variants and the head's, each with the recipe's labels and its own. */
#define MAX_PLANNED (2 * MAX_VARIANTS)

static bool check_count(const json_t *value, GError **error)
{
    return (json_is_integer(value) && json_integer_value(value) >= 0) ||
           fail(error, ERROR_INVALID, "must be a whole number");
}

static bool check_plan(const json_t *value, GError **error)
{
    static const Field fields[] = {
        { "variant", check_line, NULLABLE },
        { "labels", labels_check, REQUIRED },
        { "benchmarks", check_count, OPTIONAL },
        { "split", check_count, OPTIONAL },
        { 0 },
    };

    size_t count = json_array_size(value);
    if (count == 0 || count > MAX_PLANNED)
        return fail(error, ERROR_INVALID, "must list from 1 to %d parts", MAX_PLANNED);

    for (size_t i = 0; i < count; i++)
        if (!fields_check_known(json_array_get(value, i), fields, error))
            return false;
    return true;
}

static bool check_sides(const json_t *value, GError **error)
{
    return json_is_object(value) || fail(error, ERROR_INVALID, "must be an object");
}

/* Each shard builds both sides again, so unless told to, split only among idle workers. */
static gint64 count_shards(Transaction *transaction, Job job, const json_t *part, size_t variants)
{
    gint64 benchmarks = json_get_integer(part, "benchmarks");
    gint64 shards = json_get_integer(part, "split");

    if (shards == 0 && plan_may_split(part)) {
        gint64 idle =
            fleet_count_idle(transaction, job.project_id, json_object_get(part, "labels"));
        shards = MIN(benchmarks / BENCHMARKS_FOR_A_SHARD, idle / (gint64)variants);
    }
    return CLAMP(MIN(shards, benchmarks), 1, MAX_SPLIT);
}

bool parts_queue(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    static const Field fields[] = {
        { "plan", check_plan, REQUIRED },
        { "sides", check_sides, REQUIRED },
        { 0 },
    };
    if (!fields_check(outcome, fields, error))
        return false;

    const json_t *plan = json_object_get(outcome, "plan");
    Priority priority = queue_priority(transaction, job);

    size_t index;
    json_t *whole;
    json_array_foreach(plan, index, whole) {
        json_int_t shards = count_shards(transaction, job, whole, json_array_size(plan));

        for (json_int_t shard = 0; shard < shards; shard++) {
            json_t *part = json_copy(whole);
            json_object_update_new(part, json_pack("{sI sI}", "shard", shard, "shards", shards));

            g_autoptr(json_t) details =
                json_pack("{so sO}", "part", part, "sides", json_object_get(outcome, "sides"));
            queue_add(transaction, &(NewJob){ KIND_PART, job.project_id, job.revision_id, priority,
                                              .details = details, .is_sequel = true,
                                              .labels = json_object_get(part, "labels") });
        }
    }

    store_set_progress(transaction, job.revision_id, "running", "its parts wait for workers");
    return true;
}

static void merge_parts(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) pieces = store_take_parts(transaction, revision_id);

    size_t index;
    json_t *piece;
    json_array_foreach(pieces, index, piece)
        json_object_update(piece, json_object_get(piece, "details"));

    g_autoptr(json_t) report = report_merge(pieces);
    store_end_revision(transaction, revision_id, &(Outcome){ "done", .report = report });
}

static void end_part(Transaction *transaction, Job job, const json_t *report)
{
    store_keep_part(transaction, job, report);

    PartCount count = store_count_parts(transaction, job.revision_id);
    if (count.ended == count.all) {
        merge_parts(transaction, job.revision_id);
        return;
    }

    /* One that waits in vain says more. */
    g_autofree char *complaint = store_find_part_complaint(transaction, job.revision_id);
    g_autofree char *progress =
        g_strdup_printf("%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " parts are done%s%s",
                        count.ended, count.all, complaint ? "; " : "", complaint ? complaint : "");
    store_set_progress(transaction, job.revision_id, "running", progress);
}

bool part_job_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    const json_t *report = revision_job_report(outcome, error);
    store_keep_failures(transaction, job.project_id, report);
    if (report)
        end_part(transaction, job, report);
    return report;
}

/* The revision was accepted as a whole, so even a part's refusal is only a failure. */
void part_job_give_up(Transaction *transaction, Job job, const char *reason,
                      bool is_refusal G_GNUC_UNUSED)
{
    g_autoptr(json_t) report = report_new_unmeasured(reason);
    end_part(transaction, job, report);
}

void part_job_show(Transaction *transaction, Job job, const char *state G_GNUC_UNUSED,
                   const char *progress)
{
    g_autoptr(json_t) details = queue_details(transaction, job);
    g_autofree char *name = plan_name_part(json_object_get(details, "part"));
    g_autofree char *line = g_strconcat(name ? name : "", name ? ": " : "", progress, NULL);
    store_set_progress(transaction, job.revision_id, "running", line);
}
