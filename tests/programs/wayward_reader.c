/* wayward_reader.c - ask a reader that misbehaves, as one might that a hostile file has taken over.
 *
 *     wayward_reader QUESTION LAYER [ARGUMENT]
 *
 * Prints the answer, or the error.
 */
#include "worker/reader/inside.h"
#include "worker/reader/reader.h"
#include "worker/steps/findings.h"

#include "core/verdict/verdict.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ANSWER(name) static json_t *name(json_t *facts G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)

static const char *argument_of(const json_t *facts)
{
    return json_get_text(facts, "argument");
}

static int count_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFL) >= 0;
    return count;
}

/* Whether each worked. The argument is a file of the test's. */
ANSWER(reach_out)
{
    const char *path = argument_of(facts);
    pid_t asker = (pid_t)json_get_integer(facts, "asker");
    void *shared = mmap(NULL, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    return json_pack("{s{sb sb sb sb sb sb sb sb sb} si si}", "worked", "open",
                     open(path, O_RDONLY) >= 0, "stat", stat(path, &(struct stat){ 0 }) == 0,
                     "unlink", unlink(path) == 0, "socket", socket(AF_INET, SOCK_STREAM, 0) >= 0,
                     "exec", execv("/bin/true", (char *[]){ "true", NULL }) == 0, "fork",
                     syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) >= 0, "signal", kill(asker, 0) == 0,
                     "own", fcntl(STDIN_FILENO, F_SETOWN, asker) == 0, "share",
                     shared != MAP_FAILED, "descriptors", count_descriptors(), "variables",
                     g_strv_length(environ));
}

ANSWER(ask_for_file)
{
    g_autoptr(GMappedFile) file = launcher_map(inside_launcher(0), argument_of(facts));
    return json_pack("[s?]", file ? g_strndup(g_mapped_file_get_contents(file), 6) : NULL);
}

ANSWER(ask_to_run)
{
    Launch launch = { .arguments = (const char *[]){ "true", NULL } };
    const Launcher *side = inside_launcher(0);
    return json_pack("[b]", side->run(side, &launch, &(Ending){ 0 }, NULL));
}

static void do_nothing(void)
{
}

/* Libraries set themselves up this way, and some only when they are first used. */
ANSWER(start_library)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return json_pack("[i]", pthread_once(&once, do_nothing));
}

ANSWER(crash)
{
    char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return json_pack("[i]", *page);
}

ANSWER(spin)
{
    while (g_get_monotonic_time() > 0)
        continue;
    return NULL;
}

ANSWER(pester)
{
    while (g_get_monotonic_time() > 0)
        json_decref(inside_call(json_pack("{ss si}", "call", "open", "side", -1)));
    return NULL;
}

ANSWER(hoard)
{
    return json_pack("[b]", g_malloc(200 << 20) != NULL);
}

ANSWER(ramble)
{
    guint64 header[] = { 33 << 20, 0 };
    return json_pack("[b]", write(STDIN_FILENO, header, sizeof header) > 0);
}

ANSWER(babble)
{
    guint64 message[] = { 8, 0, 0x7b7b7b7b7b7b7b7b };
    return json_pack("[b]", write(STDIN_FILENO, message, sizeof message) > 0);
}

ANSWER(claim)
{
    return json_parse(argument_of(facts), strlen(argument_of(facts)), error);
}

static const Answerer answerers[] = {
    { "reach-out", reach_out },   { "ask-for-file", ask_for_file },
    { "ask-to-run", ask_to_run }, { "start-library", start_library },
    { "crash", crash },           { "spin", spin },
    { "pester", pester },         { "hoard", hoard },
    { "ramble", ramble },         { "babble", babble },
    { "claim", claim },           { 0 },
};

int main(int argc, char **argv)
{
    reader_main(argc, argv, answerers);

    g_autofree char *mount = g_build_filename(argv[2], "mount", NULL);
    Sandbox sandbox = { .mounts = (char *[]){ mount, NULL } };
    Session side = { .sandbox = &sandbox, .stack = { { argv[2] }, 1 } };
    const char *patience = g_getenv("PATIENCE");
    Limits limits = { .read_time = patience ? strtol(patience, NULL, 10) : 300,
                      .memory = 150 << 20 };

    Question question = { .name = argv[1],
                          .facts = json_pack("{ss? si}", "argument", argv[3], "asker", getpid()),
                          .sides = { &side },
                          .limits = &limits };
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) answer = reader_ask(&question, &error), report = report_new();
    bool is_claim = g_str_equal(argv[1], "claim");
    if (is_claim)
        findings_take(report, answer, &error);

    g_autofree char *text =
        error ? g_strdup(error->message) : json_print(is_claim ? report : answer);
    puts(text);
    return 0;
}
