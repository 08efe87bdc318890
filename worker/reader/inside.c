#include "worker/reader/inside.h"

#include "worker/reader/confine.h"
#include "worker/reader/reader.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const Wire worker = { STDIN_FILENO, G_MAXINT64, NULL, true };

/* Takes both. Without the worker there is nothing left to do. */
static void call_worker(json_t *json, GBytes *bytes, Message *reply)
{
    g_auto(Message) call = { json, bytes, -1 };
    if (!wire_send(&worker, &call, NULL) || !wire_receive(&worker, reply, NULL))
        _exit(1);
}

json_t *inside_call(json_t *call)
{
    g_auto(Message) reply = NO_MESSAGE;
    call_worker(call, NULL, &reply);
    return g_steal_pointer(&reply.json);
}

static GBytes *call_for_bytes(json_t *call)
{
    g_auto(Message) reply = NO_MESSAGE;
    call_worker(call, NULL, &reply);
    return g_steal_pointer(&reply.bytes);
}

GBytes *inside_paper(guint index)
{
    return call_for_bytes(json_pack("{ss si}", "call", "paper", "index", index));
}

GStrv inside_list_checkout(guint side)
{
    g_autoptr(GBytes) bytes = call_for_bytes(json_pack("{ss si}", "call", "list", "side", side));
    gsize size;
    const char *paths = g_bytes_get_data(bytes, &size);

    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (size_t at = 0; at < size; at += strlen(paths + at) + 1)
        g_strv_builder_add(list, paths + at);
    return g_strv_builder_end(list);
}

static int side_of(const Launcher *launcher)
{
    return (int)(launcher - inside_launcher(0));
}

static int open_file(const Launcher *launcher, const char *path)
{
    g_auto(Message) reply = NO_MESSAGE;
    call_worker(json_pack("{ss si so}", "call", "open", "side", side_of(launcher), "path",
                          wire_pack_text(path)),
                NULL, &reply);
    return g_steal_fd(&reply.file);
}

static bool run(const Launcher *launcher, const Launch *launch, Ending *ending, GError **error)
{
    g_auto(Message) reply = NO_MESSAGE;
    call_worker(json_pack("{ss si so}", "call", "run", "side", side_of(launcher), "arguments",
                          wire_pack_texts(launch->arguments)),
                launch->input ? g_bytes_new_static(launch->input, strlen(launch->input)) : NULL,
                &reply);

    const char *cause = json_get_text(reply.json, "error");
    if (!json_object_get(reply.json, "status"))
        return fail(error, json_get_integer(reply.json, "kind"), "%s", cause ? cause : "refused");

    *ending = (Ending){ .status = (int)json_get_integer(reply.json, "status"),
                        .failure = g_strdup(json_get_text(reply.json, "failure")),
                        .was_stopped = json_get_flag(reply.json, "was_stopped") };
    return true;
}

const Launcher *inside_launcher(guint side)
{
    static const Launcher sides[] = { { NULL, FOLDER_INSIDE, run, open_file, false },
                                      { NULL, FOLDER_INSIDE, run, open_file, false } };
    return &sides[side];
}

/* GLib's only fatal error here is a failed allocation. */
static void run_out_of_memory(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                              const char *message G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    _exit(READER_OUT_OF_MEMORY);
}

/* To report a small one, it needs memory too, and crashes. Any other fault recurs. */
static void meet_fault(int number G_GNUC_UNUSED)
{
    if (mmap(NULL, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        _exit(READER_OUT_OF_MEMORY);
}

/* Left alone, Jansson would leave out what it has no memory for. */
static void watch_memory(void)
{
    static char stack[65536];
    json_set_alloc_funcs(g_malloc, g_free);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      run_out_of_memory, NULL);
    if (IS_SANITIZED)
        return;

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    sigaction(
        SIGSEGV,
        &(struct sigaction){ .sa_handler = meet_fault, .sa_flags = SA_ONSTACK | SA_RESETHAND },
        NULL);
}

static json_t *find_answer(const Answerer *answerers, GError **error)
{
    g_autoptr(json_t) question = inside_call(json_pack("{ss}", "call", "question"));
    const char *name = json_get_text(question, "name");

    for (; answerers->name; answerers++)
        if (g_str_equal(answerers->name, name))
            return answerers->answer(json_object_get(question, "facts"), error);
    return fail_null(error, ERROR_FAILED, "the reader knows no question '%s'", name);
}

void reader_main(int argc, char **argv, const Answerer *answerers)
{
    if (argc != 3 || !g_str_equal(argv[1], READER_ARGUMENT))
        return;

    /* Both would seed themselves from a file. */
    json_object_seed(0);
    g_random_set_seed(0);
    watch_memory();
    if (!confine(g_ascii_strtoull(argv[2], NULL, 10)))
        _exit(READER_UNCONFINED);

    g_autoptr(GError) error = NULL;
    json_t *answer = find_answer(answerers, &error);
    Message last = { error ? json_pack("{so}", "refusal", json_text(error->message))
                           : json_pack("{so}", "answer", answer),
                     NULL, -1 };
    _exit(!wire_send(&worker, &last, NULL));
}
