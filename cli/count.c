/* count.c - `tare count`: run one command, and say how many instructions it executed, and where. */
#include "cli/cli.h"

#include "cli/count_events.h"
#include "core/text.h"
#include "core/units.h"
#include "core/verdict/verdict.h"
#include "worker/engines/perf.h"
#include "worker/explain/callgrind_file.h"

#include <stdio.h>

#define TOP_FUNCTIONS 10

typedef struct {
    char *engine, *cpu, *json, *profile;
    GStrv event_lists;
    EventSet events;
    int seed;
    gboolean is_quiet;
} Options;

static void options_clear(Options *options)
{
    g_free(options->engine);
    g_free(options->cpu);
    g_free(options->json);
    g_free(options->profile);
    g_strfreev(options->event_lists);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Returns the command to count. */
static char **parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "engine", 0, 0, G_OPTION_ARG_STRING, &options->engine,
          "auto, translator, perf or valgrind (default: auto)", "NAME" },
        { "events", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->event_lists,
          "Also count these, such as l1d-cache-load-misses,branches; repeatable", "A,B" },
        { "seed", 0, 0, G_OPTION_ARG_INT, &options->seed,
          "Pin another world: other random bytes, clock and addresses", "N" },
        { "cpu", 0, 0, G_OPTION_ARG_STRING, &options->cpu,
          "The CPU that the program sees: x86-64-v3 or native (default: x86-64-v3)", "NAME" },
        { "json", 0, 0, G_OPTION_ARG_FILENAME, &options->json, "Write the result as JSON", "FILE" },
        { "profile", 0, 0, G_OPTION_ARG_FILENAME, &options->profile,
          "Write a profile in Callgrind's format", "FILE" },
        { "quiet", 'q', 0, G_OPTION_ARG_NONE, &options->is_quiet, "Print no summary", NULL },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = cli_options(
        "-- COMMAND...",
        "Runs the command once, and counts the instructions of all its threads and processes.\n"
        "Its streams and exit status are passed on; the summary goes to stderr.",
        entries);

    g_option_context_set_strict_posix(context, TRUE);
    if (!cli_parse_options(context, &argc, argv, error))
        return NULL;

    char **command = argv + (g_strcmp0(argv[1], "--") == 0 ? 2 : 1);
    if (!*command)
        return fail_null(error, ERROR_INVALID, "name a command: tare count -- COMMAND...");
    if (options->seed < 0)
        return fail_null(error, ERROR_INVALID, "--seed must not be negative");
    if (options->cpu && !g_str_equal(options->cpu, "native") &&
        !g_str_equal(options->cpu, "x86-64-v3"))
        return fail_null(error, ERROR_INVALID, "unknown CPU '%s'; choose x86-64-v3 or native",
                         options->cpu);

    for (GStrv list = options->event_lists; list && *list; list++)
        if (!events_parse(*list, &options->events, error))
            return NULL;
    return command;
}

static json_t *list_top_functions(const Execution *execution)
{
    json_t *functions = json_array();

    for (guint i = 0; execution && i < MIN(execution->routines->len, TOP_FUNCTIONS); i++) {
        const Routine *routine = execution->routines->pdata[i];
        g_autofree char *name = routine_name(routine);
        json_array_append_new(functions,
                              json_pack("{so so sI}", "function", json_text(name), "object",
                                        json_text(routine->image->path), "instructions",
                                        (json_int_t)routine->instructions));
    }
    return functions;
}

static void print_function(const json_t *function, double total)
{
    double instructions = json_get_number(function, "instructions");
    g_autofree char *count = units_format(instructions, "count");
    g_autofree char *name = text_one_line(json_get_text(function, "function"));
    g_autofree char *short_name = text_shorten(name, 100);

    cli_show(stderr, "%18s  %5.1f%%  %s\n", count, 100 * instructions / total, short_name);
}

static void print_summary(const json_t *result)
{
    double total = json_get_number(result, "instructions");
    g_autofree char *count = units_format(total, "count");
    bool is_counted = json_is_number(json_object_get(result, "instructions"));
    fprintf(stderr, "\n%18s  instructions (%s)\n", is_counted ? count : "-",
            json_get_text(result, "engine"));
    count_events_print(result);
    if (json_get_flag(result, "threaded"))
        fprintf(stderr, "%18s  threads or processes ran at once, so the count may vary\n", "");

    size_t index;
    json_t *function;
    json_array_foreach(json_object_get(result, "functions"), index, function) {
        if (index == 0)
            fputc('\n', stderr);
        print_function(function, total);
    }
}

static bool publish(const Options *options, const json_t *result, const Execution *execution,
                    char **command, GError **error)
{
    if (!options->is_quiet)
        print_summary(result);

    if (options->json) {
        g_autofree char *text = report_render(result, FORMAT_JSON);
        if (!cli_write_output(options->json, "we", text, error))
            return false;
    }
    if (options->profile) {
        g_autofree char *line = g_strjoinv(" ", command);
        g_autoptr(GString) text = callgrind_file_new(execution, line);
        return cli_write_output(options->profile, "we", text->str, error);
    }
    return true;
}

static json_t *result_new(const Engine *engine, const Options *options, const Count *count,
                          const Execution *execution)
{
    json_t *result =
        json_pack("{ss sI s{} s[] s[] si sb si so}", "engine", engine->name, "instructions",
                  (json_int_t)count->instructions, "events", "simulated", "notes", "seed",
                  options->seed, "threaded", count->is_threaded, "status", count->ending.status,
                  "functions", list_top_functions(execution));

    g_autoptr(GError) cause = NULL;
    if (engine == &perf_engine && !engine->probe(&cause)) {
        json_object_set_new(result, "instructions", json_null());
        report_add_note(result,
                        "no count of instructions: %s, and these events need the perf engine",
                        cause->message);
    }
    return result;
}

static int count_with(const Engine *engine, const Launcher *launcher, const Options *options,
                      char **command, GError **error)
{
    Counting counting = {
        .command = (const char *const *)command,
        .seed = options->seed,
        .native_cpu = g_strcmp0(options->cpu, "native") == 0,
        .wants_profile = !options->is_quiet || options->profile || options->events & PROFILE_EVENTS,
        .events = options->events,
    };
    g_autoptr(Replay) replay = NULL;
    if (count_events_may_repeat(options->events) && !(replay = replay_new(error)))
        return EXIT_INCONCLUSIVE;

    g_auto(Count) count = { 0 };
    if (!replay_count(replay, engine, launcher, &counting, &count, error))
        return EXIT_INCONCLUSIVE;
    if (count.refusal)
        return fail(error, ERROR_UNAVAILABLE, "the %s engine cannot count %s: %s", engine->name,
                    command[0], count.refusal);

    g_autoptr(Profile) profile = count.profile ? engine->read_profile(count.profile) : NULL;
    g_autoptr(Execution) execution = profile ? execution_new(profile, launcher) : NULL;
    g_autoptr(json_t) result = result_new(engine, options, &count, execution);
    count_events_add(result, &counting, &count, execution, replay);

    publish(options, result, execution, command, error);
    return count.ending.status;
}

int count_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    char **command = parse(&options, argc, argv, error);
    const Engine *engine =
        command ? count_events_find_engine(options.engine, options.events, options.profile, error)
                : NULL;
    if (!engine)
        return EXIT_REFUSED;
    if (options.profile && !engine->makes_profiles)
        return fail(error, ERROR_INVALID, "the %s engine makes no profile", engine->name);

    g_autofree char *program = g_find_program_in_path(command[0]);
    if (!program) {
        bool exists = strchr(command[0], '/') && g_file_test(command[0], G_FILE_TEST_EXISTS);
        fprintf(stderr, "tare: %s: %s\n", command[0],
                exists ? "not an executable file" : "command not found");
        return exists ? 126 : 127;
    }

    Launcher *launcher = direct_launcher_new(error);
    if (!launcher)
        return EXIT_INCONCLUSIVE;

    int status = count_with(engine, launcher, &options, command, error);
    direct_launcher_free(launcher);
    return status;
}
