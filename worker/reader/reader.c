#include "worker/reader/reader.h"

#include "core/text.h"
#include "core/units.h"
#include "worker/disk/files.h"
#include "worker/reader/confine.h"
#include "worker/reader/services.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define MAX_REFUSAL 2000

/* Our tests look for a sanitizer's words. Otherwise a reader must not write in the worker's log. */
static void plan_descriptors(posix_spawn_file_actions_t *actions, int socket)
{
    posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!IS_SANITIZED)
        posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
}

/* A group of its own keeps a terminal's signals from it. */
static bool start(const Limits *limits, int socket, pid_t *reader, GError **error)
{
    g_autofree char *memory = g_strdup_printf("%" G_GUINT64_FORMAT, limits->memory);
    const char *libraries = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *variable = libraries ? g_strconcat("LD_LIBRARY_PATH=", libraries, NULL) : NULL;

    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    plan_descriptors(&actions, socket);

    int cause = posix_spawn(reader, "/proc/self/exe", &actions, &settings,
                            (char *[]){ "tare", READER_ARGUMENT, memory, NULL },
                            (char *[]){ variable, NULL });
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&settings);
    return cause == 0 ||
           fail(error, ERROR_FAILED, "the reader cannot start: %s", g_strerror(cause));
}

/* Returns its last message, which is no call. */
static json_t *converse(const Wire *wire, const Question *question, GError **error)
{
    for (;;) {
        g_auto(Message) call = NO_MESSAGE, reply = NO_MESSAGE;
        if (!wire_receive(wire, &call, error))
            return NULL;
        if (!json_object_get(call.json, "call"))
            return g_steal_pointer(&call.json);

        services_reply(question, &call, &reply);
        if (!wire_send(wire, &reply, error))
            return NULL;
    }
}

static char *describe_death(int status, const Limits *limits)
{
    g_autofree char *memory = units_format((double)limits->memory, "bytes");

    if (WIFSIGNALED(status) && sigabbrev_np(WTERMSIG(status)))
        return g_strdup_printf("was killed by SIG%s", sigabbrev_np(WTERMSIG(status)));
    if (WEXITSTATUS(status) == READER_OUT_OF_MEMORY)
        return g_strdup_printf("was stopped at the memory limit of %s", memory);
    if (WEXITSTATUS(status) == READER_UNCONFINED)
        return g_strdup("cannot be confined: it needs seccomp and user namespaces");
    return g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}

static void explain_silence(const GError *cause, int status, const Limits *limits, GError **error)
{
    g_autofree char *death = describe_death(status, limits);

    if (error_kind(cause) == ERROR_CANCELED)
        error_set(error, ERROR_CANCELED, "canceled");
    else if (error_kind(cause) == ERROR_UNAVAILABLE)
        error_set(error, ERROR_FAILED, "the reader timed out after %" G_GUINT64_FORMAT " s",
                  limits->read_time);
    else
        error_set(error, ERROR_FAILED, "the reader %s",
                  error_kind(cause) == ERROR_NOT_FOUND ? death : cause->message);
}

static json_t *run_reader(const Question *question, const Limits *limits, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_null(error, ERROR_FAILED, "the reader cannot start: %s", g_strerror(errno));

    g_auto(Descriptor) ours = ends[0];
    pid_t reader;
    bool has_started = start(limits, ends[1], &reader, error);
    close(ends[1]);
    if (!has_started)
        return NULL;

    gint64 patience = (gint64)MIN(limits->read_time, G_MAXINT32) * G_USEC_PER_SEC;
    Wire wire = { ours, g_get_monotonic_time() + patience, question->canceled, false };
    g_autoptr(GError) cause = NULL;
    json_t *last = converse(&wire, question, &cause);

    /* One that is dying already keeps its own status. */
    int status = 0;
    kill(reader, SIGKILL);
    while (waitpid(reader, &status, 0) < 0 && errno == EINTR)
        continue;

    if (!last)
        explain_silence(cause, status, limits, error);
    return last;
}

json_t *reader_ask(const Question *question, GError **error)
{
    Limits defaults;
    limits_parse(NULL, &defaults, NULL);
    g_autoptr(json_t) last =
        run_reader(question, question->limits ? question->limits : &defaults, error);
    json_decref(question->facts);

    const char *refusal = json_get_text(last, "refusal");
    if (refusal) {
        g_autofree char *words = text_shorten(refusal, MAX_REFUSAL);
        return fail_null(error, ERROR_INVALID, "%s", words);
    }

    json_t *answer;
    return reader_unpack(last, error, "{so}", "answer", &answer) ? json_incref(answer) : NULL;
}

bool reader_unpack(json_t *answer, GError **error, const char *format, ...)
{
    if (!answer)
        return false;

    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex(answer, NULL, 0, format, arguments);
    va_end(arguments);
    return status == 0 || fail(error, ERROR_FAILED, "the reader gave a malformed answer");
}
