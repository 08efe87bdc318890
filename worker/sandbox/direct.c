/* direct.c - the launcher of `tare count`: the user's own command, outside any sandbox. */
#include "worker/disk/files.h"
#include "worker/sandbox/orders.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ending_signals[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP };

static volatile pid_t runner;

/* The command decides what a signal means. The runner passes on those that no terminal sent it. */
static void forward(int number)
{
    if (runner > 0)
        kill(runner, number);
}

static void wait_for_runner(void)
{
    struct sigaction before[G_N_ELEMENTS(ending_signals)];
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
        sigaction(ending_signals[i], &(struct sigaction){ .sa_handler = forward }, &before[i]);

    while (waitpid(runner, NULL, 0) < 0 && errno == EINTR)
        continue;

    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
        sigaction(ending_signals[i], &before[i], NULL);
}

/* A name for our descriptor that works in our descendants, which do not inherit it. */
static char *path_of(int descriptor)
{
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
}

static bool start_runner(const Orders *orders, const char *program, const char *const *arguments,
                         GError **error)
{
    g_auto(Descriptor) image = memory_file_new(runner_program.start, runner_program.end, error);
    if (image < 0)
        return false;

    g_autofree char *path = path_of(image);
    g_autofree char *sheet = g_strdup_printf("%d", orders->descriptor);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tare-runner", sheet, program, NULL);
    g_strv_builder_addv(builder, (const char **)arguments + 1);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    fcntl(orders->descriptor, F_SETFD, 0);
    errno = posix_spawn((pid_t *)&runner, path, NULL, NULL, command, environ);
    return errno == 0 || fail_errno(error, "starting the runner");
}

static bool run(const Launcher *launcher, const Launch *launch, Ending *ending, GError **error)
{
    g_autoptr(Orders) orders = orders_new(launch, NULL, error);
    if (!orders || !launcher_write_input(launcher, launch, error))
        return false;

    const Program *program = launch->program;
    g_auto(Descriptor) image = program ? memory_file_new(program->start, program->end, error) : -1;
    if (program && image < 0)
        return false;

    g_autofree char *path = program ? path_of(image) : g_strdup(launch->arguments[0]);
    if (!start_runner(orders, path, launch->arguments, error))
        return false;
    wait_for_runner();

    if (!orders->sheet->has_ended)
        return fail(error, ERROR_FAILED, "the runner was killed");
    return orders_read_ending(orders, ending, error);
}

static int open_file(const Launcher *launcher G_GNUC_UNUSED, const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

Launcher *direct_launcher_new(GError **error)
{
    g_autofree char *made = g_dir_make_tmp("tare-XXXXXX", error);
    if (!made)
        return NULL;

    /* The command may change its directory. */
    char *folder = g_canonicalize_filename(made, NULL);
    Launcher *launcher = g_new(Launcher, 1);
    *launcher = (Launcher){ folder, folder, run, open_file, true };
    return launcher;
}

void direct_launcher_free(Launcher *launcher)
{
    files_remove(launcher->folder);
    g_free((char *)launcher->folder);
    g_free(launcher);
}
