#include "worker/steps/job.h"

#include "core/digest.h"
#include "core/log.h"
#include "core/parts/plan.h"

/* What a benchmark prints is often its data. */
#define BUILD_LOG_SIZE (1 << 20)
#define RUN_LOG_SIZE (16 << 10)

static GMutexLocker *lock_client(const Job *job)
{
    return g_mutex_locker_new((GMutex *)&job->client_lock);
}

json_t *job_find_result(const Job *job, const char *key)
{
    g_autoptr(GMutexLocker) lock = lock_client(job);
    return job->weighing->client.find_result(job->weighing->client.data, key);
}

void job_keep_result(const Job *job, json_t *result)
{
    g_autoptr(GMutexLocker) lock = lock_client(job);
    job->weighing->client.keep_result(job->weighing->client.data, result);
}

void job_progress(const Job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *step = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GMutexLocker) lock = lock_client(job);
    job->weighing->client.progress(job->weighing->client.data, step);
}

Session job_session(const Job *job, guint64 seconds)
{
    return (Session){
        .sandbox = &job->workshop->sandbox,
        .seconds = seconds,
        .canceled = job->weighing->canceled,
    };
}

Session job_step_session(const Job *job, JobStep step)
{
    const Sandbox *sandbox = &job->sandboxes[step];
    bool is_building = step == STEP_FETCH || step == STEP_BUILD;

    Session session =
        job_session(job, is_building ? sandbox->limits.build_time : sandbox->limits.run_time);
    session.sandbox = sandbox;
    return session;
}

json_t *job_ask(const Job *job, Question question, GError **error)
{
    question.limits = &job->workshop->sandbox.limits;
    question.canceled = job->weighing->canceled;
    return reader_ask(&question, error);
}

void job_log(const Job *job, Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *step = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* The parts of a revision write to one log at once. */
    g_autofree char *part = plan_name_part(job->weighing->part);
    g_autofree char *title = part ? g_strdup_printf("%s (%s)", step, part) : g_strdup(step);

    if (job->weighing->transcript)
        session->tap = transcript_open(job->weighing->transcript, title,
                                       session->writes_to ? BUILD_LOG_SIZE : RUN_LOG_SIZE);
}

void job_add_failure(const Job *job, const Side *side, const char *reason, const Session *session)
{
    g_autofree char *log = session ? log_excerpt(session->log->str, session->log->len) : NULL;
    report_add_failure(job->report, side->name, NULL, reason, log);
}

void job_add_time(const Job *job, const char *step, gint64 start)
{
    json_t *steps = json_object_get(job->report, "steps");
    json_int_t spent = (g_get_monotonic_time() - start) * 1000;
    json_object_set_new(steps, step, json_integer(json_get_integer(steps, step) + spent));
}

char *job_build_key(const Job *job, const Side *side)
{
    const char *command = side->recipe->build;
    return digest_texts(job->weighing->project, side->tree, command ? command : "", job->machine,
                        recipe_runs_go(side->recipe) ? "runs go" : "",
                        side->fetched ? side->fetched->digest : NULL, NULL);
}
