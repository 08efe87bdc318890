#include "worker/steps/trial.h"

#include "core/log.h"
#include "worker/disk/files.h"
#include "worker/steps/archive.h"
#include "worker/steps/turns.h"

/* Counting gets this many times the native run's time, on top of the limit: Valgrind needs it. */
#define COUNTING_SLOWDOWN 200

/* The translator needs some memory too, and more for call stacks. */
#define ENGINE_MEMORY (512 << 20)

G_GNUC_PRINTF(3, 4)
static void fail_trial(Trial *trial, const Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *name = trial->benchmark->name;
    trial->failure = g_strdup_printf("on the %s, '%s' %s", trial->side->name, name, cause);
    trial->log = session ? log_excerpt(session->log->str, session->log->len) : NULL;
}

Session trial_session(const Trial *trial)
{
    Session session = job_step_session(trial->job, STEP_RUN);
    session.stack = trial->side->stack;
    stack_push(&session.stack, trial->setup);
    session.keeps_streams = trial->benchmark->harness != NULL;
    return session;
}

/* Threads that wait for each other execute more when they must share the processors. All that runs
 * at once keeps within half of the memory. */
static Turn take_turn(const Trial *trial)
{
    const Ending *first = &trial->first;
    if (first->wall_time == 0 || first->cpu_time > first->wall_time + first->wall_time / 10)
        return turn_take(trial->job, ALL_SEATS);

    guint64 share = trial->job->workshop->sandbox.limits.memory / 2 / g_get_num_processors();
    return turn_take(trial->job, 1 + (first->max_rss + ENGINE_MEMORY) / MAX(share, 1 << 20));
}

/* Runs natively without an engine. What an engine refuses is left in the count. */
static bool run_setup(Trial *trial, const Engine *engine, Count *count, GError **error)
{
    g_auto(Turn) turn = turn_take(trial->job, ALL_SEATS);
    g_auto(Session) session = job_step_session(trial->job, STEP_SETUP);
    session.stack = trial->side->stack;
    session.writes_to = trial->setup;
    job_log(trial->job, &session, "setting up %s on the %s", trial->benchmark->name,
            trial->side->name);

    files_remove(trial->setup);
    if (!sandbox_make_layer(trial->setup, error) ||
        !session_start(&session, trial->job->scratch->folder, error))
        return false;

    const char *line = trial->benchmark->setup;
    Counting counting = { .command = (const char *[]){ "sh", "-c", line, NULL },
                          .native_cpu = trial->side->recipe->native_cpu,
                          .looks = trial->setup_looks };
    if (engine ? !engine->count(&session.launcher, &counting, count, error)
               : !session_run_line(&session, line, &count->ending, error))
        return false;

    if (count->ending.failure && !count_is_refused(count))
        fail_trial(trial, &session, "has a setup that %s", count->ending.failure);
    return true;
}

bool trial_set_up(Trial *trial, GError **error)
{
    if (!trial->benchmark->setup)
        return true;

    const Engine *engine = trial->job->workshop->engine;
    g_autofree char *name = g_uuid_string_random();
    trial->setup = g_build_filename(trial->job->scratch->folder, name, NULL);

    g_auto(Count) pinned = { 0 }, native = { 0 };
    if (engine->pins_clock && !run_setup(trial, engine, &pinned, error))
        return false;

    /* Nobody needs its count, so what the engine cannot count may still run. */
    bool is_done = trial->failure || (engine->pins_clock && !pinned.refusal);
    if (!is_done && trial->setup_looks)
        looks_add(trial->setup_looks, NULL);
    return is_done || run_setup(trial, NULL, &native, error);
}

static bool run_natively(Trial *trial, Session *session, Ending *ending, GError **error)
{
    if (trial->failure)
        return true;

    if (!session_start(session, trial->job->scratch->folder, error) ||
        !session_run_line(session, trial->benchmark->command, ending, error))
        return false;

    if (ending->failure)
        fail_trial(trial, session, "%s", ending->failure);
    return true;
}

static bool run_first(Trial *trial, const char *const *watched, GHashTable *opened, Looks *looks,
                      GError **error)
{
    g_auto(Turn) turn = take_turn(trial);
    g_auto(Session) session = trial_session(trial);
    session.watched = watched;
    session.opened = opened;
    session.looks = looks;
    job_log(trial->job, &session, "running %s on the %s", trial->benchmark->name,
            trial->side->name);

    return run_natively(trial, &session, &trial->first, error);
}

/* Only the base is traced: until the head meets a difference, it looks at the same. */
bool trial_try(Trial *trial, const char *const *watched, GHashTable *opened, GError **error)
{
    Looks *looks = trial->side == &trial->job->base ? trial->looks : NULL;
    if (!run_first(trial, watched, opened, looks, error))
        return false;
    if (!looks || !(looks->was_disturbed || trial->first.was_stopped))
        return true;

    looks_add(looks, NULL);
    g_clear_pointer(&trial->failure, g_free);
    g_clear_pointer(&trial->log, g_free);
    ending_clear(&trial->first);
    return run_first(trial, watched, opened, NULL, error);
}

static void read_cases(Trial *trial, const Session *session, const char *metric, Reading *reading)
{
    g_autoptr(GError) cause = NULL;
    if (!reading_add_cases(reading, trial->job, trial->benchmark, session, metric, &cause))
        fail_trial(trial, session, "%s", cause->message);
}

bool trial_time(Trial *trial, Reading *reading, GError **error)
{
    g_auto(Session) session = trial_session(trial);
    g_auto(Ending) ending = { 0 };
    if (!run_natively(trial, &session, &ending, error))
        return false;
    if (trial->failure)
        return true;

    const char *name = trial->benchmark->name;
    reading->run = json_object();
    if (trial->benchmark->harness) {
        read_cases(trial, &session, METRIC_WALL_TIME, reading);
    } else {
        run_set(reading->run, name, METRIC_WALL_TIME, (double)ending.wall_time);
        run_set(reading->run, name, METRIC_CPU_TIME, (double)ending.cpu_time);
    }
    run_set(reading->run, name, METRIC_MAX_RSS, (double)ending.max_rss);
    return true;
}

static void read_count(const Trial *trial, const Count *count, Reading *reading)
{
    const Benchmark *benchmark = trial->benchmark;
    *reading = (Reading){
        .run = json_object(),
        .instructions = count->instructions,
        .seconds = (double)count->ending.wall_time / 1e9,
        .is_threaded = count->is_threaded,
        .has_heap = count->has_heap,
        .heap_allocations = count->heap_allocations,
        .heap_bytes = count->heap_bytes,
        .failed_processes = count->failed_processes,
        .crashed_processes = count->crashed_processes,
        .has_read_clock = count->has_read_clock,
        .profile = count->profile ? g_bytes_ref(count->profile) : NULL,
    };

    if (!benchmark->harness)
        run_set(reading->run, benchmark->name, METRIC_INSTRUCTIONS, (double)count->instructions);
}

/* A harness's cases, or the timers in a plain command. */
static void read_parts(Trial *trial, const Session *session, Reading *reading)
{
    g_autoptr(GError) cause = NULL;
    if (trial->benchmark->harness)
        read_cases(trial, session, METRIC_INSTRUCTIONS, reading);
    else if (!reading_add_timers(reading, trial->job, trial->benchmark, session, &cause))
        fail_trial(trial, session, "%s", cause->message);
}

static void judge_count(Trial *trial, const Session *session, const Count *count, Reading *reading)
{
    const char *engine = trial->job->workshop->engine->name, *measure = trial->benchmark->measure;

    if (count_is_refused(count))
        fail_trial(trial, session, "cannot be counted by the %s engine: %s", engine,
                   count->refusal);
    else if (count->ending.failure)
        fail_trial(trial, session, "%s while the %s engine counted it", count->ending.failure,
                   engine);
    else if (count->instructions == 0 && measure)
        fail_trial(trial, NULL,
                   "never entered %s; check the name, and that it is neither inlined nor stripped",
                   measure);
    else if (count->instructions == 0)
        fail_trial(trial, session, "gave a count of zero");
    else
        read_count(trial, count, reading);
}

static bool run_counted(const Trial *trial, const Engine *engine, Counting counting,
                        Session *session, Count *count, GError **error)
{
    *session = trial_session(trial);
    session->seconds += COUNTING_SLOWDOWN * trial->first.wall_time / 1000000000;
    session->has_timers = engine->pins_clock;
    session->is_counted = true;
    counting.command = (const char *[]){ "sh", "-c", trial->benchmark->command, NULL };
    counting.native_cpu |= trial->side->recipe->native_cpu;
    counting.measure = trial->benchmark->measure;

    g_auto(Turn) turn = take_turn(trial);
    return session_start(session, trial->job->scratch->folder, error) &&
           engine->count(&session->launcher, &counting, count, error);
}

bool trial_run_engine(const Trial *trial, const Engine *engine, Counting counting, Session *session,
                      Count *count, GError **error)
{
    counting.ignores_page_ends = true;
    if (!run_counted(trial, engine, counting, session, count, error))
        return false;
    if (!count->has_overread)
        return true;

    session_clear(session);
    count_clear(count);
    *count = (Count){ 0 };
    counting.ignores_page_ends = false;
    return run_counted(trial, engine, counting, session, count, error);
}

bool trial_count(Trial *trial, Counting counting, Reading *reading, GError **error)
{
    const Engine *engine = trial->job->workshop->engine;
    if (!trial->failure && trial->benchmark->harness && !engine->pins_clock)
        fail_trial(trial, NULL,
                   "has a harness, which needs the translator's clock; this is the %s engine",
                   engine->name);
    if (trial->failure || archive_find(trial, &counting, reading))
        return true;

    g_auto(Session) session = { 0 };
    g_auto(Count) count = { 0 };
    if (!trial_run_engine(trial, engine, counting, &session, &count, error))
        return false;

    judge_count(trial, &session, &count, reading);

    /* A plain command's run at another rate is for its total alone, which no reader may cost it. */
    if (!trial->failure && (!counting.clock_rate || trial->benchmark->harness))
        read_parts(trial, &session, reading);
    if (!trial->failure)
        archive_keep(trial, &counting, reading);
    return true;
}

bool trial_observe(const Trial *trial, Counting counting, Reading *reading, char **problem,
                   GError **error)
{
    Trial copy = *trial;
    bool can_go_on = trial_count(&copy, counting, reading, error);

    if (copy.failure)
        reading_clear(reading);
    *problem = copy.failure;
    g_free(copy.log);
    return can_go_on;
}

void trial_add_sample(Trial *trial, json_t *samples, const Reading *reading)
{
    if (!trial->failure && !samples_add(samples, reading->run))
        fail_trial(trial, NULL, "has other cases or timers from one run to the next");
}

void trial_take_failure(Trial *trial, Trial *copy)
{
    if (!trial->failure) {
        trial->failure = g_steal_pointer(&copy->failure);
        trial->log = g_steal_pointer(&copy->log);
    }
    g_free(copy->failure);
    g_free(copy->log);
}

void trial_clear(Trial *trial)
{
    if (trial->setup)
        files_remove(trial->setup);

    g_free(trial->setup);
    g_free(trial->failure);
    g_free(trial->log);
    ending_clear(&trial->first);
    g_clear_pointer(&trial->looks, looks_free);
    g_clear_pointer(&trial->setup_looks, looks_free);
}
