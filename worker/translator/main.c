/* main.c - the translator is a program of its own, which becomes the program that it counts.
 *
 *     translator --output FOLDER [--seed N] [--clock-rate NS] [--cpu native] [--measure FUNCTION]
 *                [--ignore-page-ends] [--heap] [--trail] [--profile | --calls] -- COMMAND…
 *
 * For an exec it starts itself again, with the executable open and the settings in FOLDER:
 *
 *     translator --output FOLDER --resume DESCRIPTOR NAME -- ARGUMENTS…
 */
#include "worker/translator/cache.h"
#include "worker/translator/clock.h"
#include "worker/translator/ids.h"
#include "worker/translator/loader.h"
#include "worker/translator/memory.h"
#include "worker/translator/random.h"
#include "worker/translator/signals.h"
#include "worker/translator/switch.h"
#include "worker/translator/zydis.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127

typedef struct {
    const char *folder;
    Settings settings;
    Executable resumed; /* If it has a name. */
    char **command;
} Options;

static u64 number_in(const char *text)
{
    return parse_number(&text);
}

static void read_options(Options *options, char **words)
{
    options->settings.clock_rate = 1;

    for (; words[0] && words[1] && strcmp(*words, "--") != 0; words++) {
        if (!strcmp(*words, "--output")) {
            options->folder = *++words;
        } else if (!strcmp(*words, "--seed")) {
            options->settings.seed = number_in(*++words);
        } else if (!strcmp(*words, "--clock-rate")) {
            options->settings.clock_rate = number_in(*++words);
        } else if (!strcmp(*words, "--cpu")) {
            options->settings.shows_native_cpu = !strcmp(*++words, "native");
        } else if (!strcmp(*words, "--measure")) {
            format(options->settings.measure, sizeof options->settings.measure, "%s", *++words);
        } else if (!strcmp(*words, "--profile")) {
            options->settings.wants_profile = true;
        } else if (!strcmp(*words, "--ignore-page-ends")) {
            options->settings.ignores_page_ends = true;
        } else if (!strcmp(*words, "--heap")) {
            options->settings.wants_heap = true;
        } else if (!strcmp(*words, "--trail")) {
            options->settings.wants_trail = true;
        } else if (!strcmp(*words, "--calls")) {
            options->settings.wants_profile = options->settings.wants_calls = true;
        } else if (!strcmp(*words, "--resume") && words[2]) {
            options->resumed.file = (int)number_in(*++words);
            options->resumed.name = *++words;
        } else {
            break;
        }
    }

    if (!options->folder || !words[0] || !words[1] || strcmp(*words, "--") != 0)
        refuse("usage: translator --output FOLDER [OPTION…] -- COMMAND…");
    options->command = words + 1;
}

static const char *search_path_in(char **variables)
{
    for (; *variables; variables++) {
        if (after_prefix(*variables, "PATH="))
            return after_prefix(*variables, "PATH=");
    }
    return DEFAULT_PATH;
}

static long open_with_arguments(Executable *executable, Thread *thread, char **command)
{
    executable->arguments = (const char **)thread_scratch(thread) + ARGUMENT_ROOM;
    for (size_t i = 0; (executable->arguments[i] = command[i]); i++)
        continue;

    long result = executable_open(executable, executable->name);
    if (result != -ENOEXEC)
        return result;

    /* A script without a first line, as execvp takes it. */
    *executable->arguments = executable->name;
    executable->name = *--executable->arguments = "/bin/sh";
    return executable_open(executable, executable->name);
}

static long find_command(Executable *executable, Thread *thread, char **command,
                         const char *folders)
{
    static char path[PATH_SIZE];
    long result = -ENOENT;

    executable->name = *command;
    if (*strchrnul(*command, '/'))
        return open_with_arguments(executable, thread, command);

    for (const char *folder = folders, *end = ""; folder == folders || *end; folder = end + 1) {
        end = strchrnul(folder, ':');
        size_t length = format(path, MIN(end - folder + 1, PATH_SIZE), "%s", folder);
        format(path + length, sizeof path - length, "%s%s", length ? "/" : "", *command);

        executable->name = path;
        long found = open_with_arguments(executable, thread, command);
        if (found == 0)
            return 0;
        if (found == -EACCES)
            result = found;
    }
    return result;
}

/* As a shell would. */
_Noreturn static void fail_to_start(const char *command, long error)
{
    char line[PATH_SIZE];
    const char *why = error == -ENOENT ? "not found" : "cannot be executed";

    sys(SYS_write, 2, line, format(line, sizeof line, "tare: %s: %s\n", command, why));
    world->summary.processes_ended++;
    for (;;)
        sys(SYS_exit_group, error == -ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE);
}

static void begin_command(void)
{
    ids_start();

    Task *task = task_of(id_to_pinned((int)sys(SYS_getpid)));
    task->is_running_process = true;
    task->random = luck_below(LUCK_STREAM, UINT64_MAX);
    sys(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &task->signal_mask, sizeof task->signal_mask);
}

static Thread *start_first_thread(void)
{
    Thread *thread = thread_take();
    if (!thread)
        refuse("the translator could not get memory for a thread");

    thread_adopt(thread);
    thread->id = thread->process_id = id_to_pinned(thread->real_id);

    const Task *task = task_of(thread->id);
    thread->random = task->random;
    clock_start(task->times);
    signals_start(thread, task->signal_mask);
    return thread;
}

void start(u64 *stack)
{
    char **arguments = (char **)stack + 1, **variables = arguments + stack[0] + 1;
    char **last_variable = variables;
    while (*last_variable)
        last_variable++;

    static Options options;
    read_options(&options, arguments + 1);

    Executable *executable = &options.resumed;
    bool is_first = !executable->name;
    world_open(options.folder, is_first ? &options.settings : NULL);
    if (is_first)
        begin_command();

    Thread *thread = start_first_thread();
    executable->arguments = (const char **)options.command;
    long error =
        is_first ? find_command(executable, thread, options.command, search_path_in(variables)) : 0;
    if (error)
        fail_to_start(*options.command, error);

    zydis_load();
    regions_start();
    memory_start();
    cache_start();
    load(thread, executable, variables, (u64 *)(last_variable + 1));
    dispatch_again();
}
