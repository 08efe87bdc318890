#include "worker/steps/trial.h"

#include "worker/files.h"

/* Counting gets this many times the native run's time, on top of the limit: Valgrind needs it. */
#define COUNTING_SLOWDOWN 200

G_GNUC_PRINTF(3, 4)
static void fail_trial(Trial *trial, const Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *name = trial->benchmark->name;
    trial->failure = g_strdup_printf("on the %s, '%s' %s", trial->side->name, name, cause);
    job_add_failure(trial->job, trial->side, name, trial->failure, session);
}

static Session trial_session(const Trial *trial)
{
    Session session = job_session(trial->job, trial->job->workshop->sandbox.limits.run_time);
    session.layers[0] = trial->side->build->content;
    session.layers[1] = trial->setup;
    return session;
}

bool trial_set_up(Trial *trial, GError **error)
{
    if (!trial->benchmark->setup)
        return true;

    g_auto(Session) session = trial_session(trial);
    trial->setup = g_build_filename(trial->job->scratch->folder, trial->side->name, NULL);
    session.writes_to = trial->setup;

    g_auto(Ending) ending = { 0 };
    if (!sandbox_make_layer(trial->setup, error) ||
        !session_start(&session, trial->job->scratch->folder, error) ||
        !session_run_line(&session, trial->benchmark->setup, &ending, error))
        return false;

    if (ending.failure)
        fail_trial(trial, &session, "has a setup that %s", ending.failure);
    return true;
}

static bool run_natively(Trial *trial, Session *session, Ending *ending, GError **error)
{
    if (trial->failure)
        return true;

    if (!session_start(session, trial->job->scratch->folder, error) ||
        !session_run_line(session, trial->benchmark->run, ending, error))
        return false;

    if (ending->failure)
        fail_trial(trial, session, "%s", ending->failure);
    return true;
}

bool trial_try(Trial *trial, const char *const *watched, GHashTable *opened, GError **error)
{
    g_auto(Session) session = trial_session(trial);
    session.watched = watched;
    session.opened = opened;

    g_auto(Ending) ending = { 0 };
    if (!run_natively(trial, &session, &ending, error))
        return false;

    trial->first_time = ending.wall_time;
    return true;
}

bool trial_time(Trial *trial, Ending *ending, GError **error)
{
    g_auto(Session) session = trial_session(trial);
    return run_natively(trial, &session, ending, error);
}

bool trial_count(Trial *trial, Counting counting, Reading *reading, GError **error)
{
    if (trial->failure)
        return true;

    g_auto(Session) session = trial_session(trial);
    session.seconds += COUNTING_SLOWDOWN * trial->first_time / 1000000000;
    counting.command = (const char *[]){ "sh", "-c", trial->benchmark->run, NULL };
    counting.native_cpu = trial->side->recipe->native_cpu;

    const Engine *engine = trial->job->workshop->engine;
    g_auto(Count) count = { 0 };
    if (!session_start(&session, trial->job->scratch->folder, error) ||
        !engine->count(&session.launcher, &counting, &count, error))
        return false;

    if (count.refusal && !count.ending.was_stopped)
        fail_trial(trial, &session, "cannot be counted by the %s engine: %s", engine->name,
                   count.refusal);
    else if (count.ending.failure)
        fail_trial(trial, &session, "%s while the %s engine counted it", count.ending.failure,
                   engine->name);
    else if (count.instructions == 0)
        fail_trial(trial, &session, "gave a count of zero");
    else
        *reading = (Reading){
            .instructions = count.instructions,
            .is_threaded = count.is_threaded,
            .execution = count.profile ? execution_new(count.profile, &session.launcher) : NULL,
        };
    return true;
}

void trial_clear(Trial *trial)
{
    if (trial->setup)
        files_remove(trial->setup);

    g_free(trial->setup);
    g_free(trial->failure);
}

void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->execution, execution_free);
}
