/* What programs rely on, and must find as it is natively. */
#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    check(pthread_create(&thread, NULL, function, NULL) == 0);
    return thread;
}

static int status_of(pid_t child)
{
    int status;
    check(waitpid(child, &status, 0) == child);
    return status;
}

static jmp_buf escape;

static void descend_and_escape(int depth)
{
    if (!depth)
        longjmp(escape, 1);
    descend_and_escape(depth - 1);
    abort();
}

static void long_jumps(void)
{
    for (volatile int turn = 0; turn < 5000; turn++) {
        if (!setjmp(escape))
            descend_and_escape(turn % 9);
    }
}

static ucontext_t caller, coroutine;
static long resumed;

static void count_resumptions(void)
{
    for (;; resumed++)
        swapcontext(&coroutine, &caller);
}

static void contexts(void)
{
    static char stack[1 << 16];

    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
    makecontext(&coroutine, count_resumptions, 0);
    for (int turn = 0; turn <= 5000; turn++)
        swapcontext(&caller, &coroutine);
    check(resumed == 5000);
}

/* Two libraries with different code, which come to lie at the same address. */
static void libraries(void)
{
    for (int turn = 0; turn < 40; turn++) {
        void *library = dlopen(turn % 2 ? "./plugin3.so" : "./plugin2.so", RTLD_NOW);
        check(library != NULL);

        long (*multiply)(long) = dlsym(library, "multiply");
        for (long value = 0; value < 2000; value++)
            check(multiply(value) == value * (2 + turn % 2));
        check(dlclose(library) == 0);
    }
}

static atomic_long ball;

static void *return_ball(void *unused)
{
    for (long hit = 1; hit < 100; hit += 2) {
        while (ball != hit)
            continue;
        ball++;
    }
    return NULL;
}

/* Neither thread ever yields. */
static void parallel_threads(void)
{
    pthread_t thread = start(return_ball);

    for (long hit = 0; hit < 100; hit += 2) {
        while (ball != hit)
            continue;
        ball++;
    }
    pthread_join(thread, NULL);
}

static void *spin_briefly(void *unused)
{
    spin(amount + 1);
    return NULL;
}

static void many_threads(void)
{
    for (int round = 0; round < 20; round++) {
        pthread_t threads[50];
        for (int i = 0; i < 50; i++)
            threads[i] = start(spin_briefly);
        for (int i = 0; i < 50; i++)
            pthread_join(threads[i], NULL);
    }
}

static void *spin_forever(void *unused)
{
    for (;;)
        free(strdup("busy"));
}

static void *sleep_forever(void *unused)
{
    for (;;)
        pause();
}

static void leaves_threads_running(void)
{
    start(spin_forever);

    pthread_t sleeper = start(sleep_forever);
    pthread_cancel(sleeper);
    pthread_join(sleeper, NULL);

    for (int turn = 0; turn < 10; turn++) {
        pid_t child = fork();
        if (!child)
            _exit(turn);
        check(WEXITSTATUS(status_of(child)) == turn);
    }
    libraries();
}

/* So often that the code cache is cleared several times, while other threads run in it. */
static void endless_rewriting(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    unsigned char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, flags, -1, 0);
    pthread_t threads[] = { start(spin_briefly), start(spin_briefly) };

    code[0] = 0xb8, code[5] = 0xc3; /* mov eax, …; ret */
    for (int turn = 0; turn < 300000; turn++) {
        memcpy(code + 1, &turn, sizeof turn);
        check(((int (*)(void))code)() == turn);
    }
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static pthread_mutex_t mutex;

static void *lock_and_end(void *unused)
{
    pthread_mutex_lock(&mutex);
    return NULL;
}

static void *add_under_lock(void *unused)
{
    for (int turn = 0; turn < 20000; turn++) {
        check(pthread_mutex_lock(&mutex) == 0);
        resumed++;
        check(pthread_mutex_unlock(&mutex) == 0);
    }
    return NULL;
}

static void locks_with_owners(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex, &attributes);

    pthread_join(start(lock_and_end), NULL);
    check(pthread_mutex_lock(&mutex) == EOWNERDEAD);
    pthread_mutex_consistent(&mutex);
    pthread_mutex_unlock(&mutex);

    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&mutex, &attributes);
    pthread_t other = start(add_under_lock);
    add_under_lock(NULL);
    pthread_join(other, NULL);
    check(resumed == 40000);
}

static void spawns(void)
{
    char *command[] = { "sh", "-c", "exit 7", NULL };
    pid_t child;

    check(posix_spawnp(&child, "sh", NULL, NULL, command, environ) == 0);
    check(WEXITSTATUS(status_of(child)) == 7);
    check(posix_spawn(&child, "/nowhere", NULL, NULL, command, environ) == ENOENT);
    check(posix_spawn(&child, "/etc/passwd", NULL, NULL, command, environ) == EACCES);

    if (!(child = fork()))
        _exit(fexecve(open("/bin/sh", O_RDONLY | O_CLOEXEC), command, environ));
    check(WEXITSTATUS(status_of(child)) == 7);
}

static void kills(void)
{
    for (int way = 0; way < 3; way++) {
        pid_t child = fork();
        if (!child)
            spin_forever(NULL);

        check(setpgid(child, child) == 0 && getpgid(child) == child);
        if (way == 2)
            check(pidfd_send_signal(pidfd_open(child, 0), SIGKILL, NULL, 0) == 0);
        else
            check(kill(way ? -child : child, SIGKILL) == 0);
        check(WTERMSIG(status_of(child)) == SIGKILL);
    }
}

static int ends[2];

static void write_a_byte(int number)
{
    check(write(ends[1], "x", 1) == 1);
}

static void interrupted_calls(void)
{
    struct sigaction action = { .sa_handler = write_a_byte };
    struct itimerval soon = { .it_value.tv_usec = 100000 };
    struct itimerval often = { soon.it_value, soon.it_value }; /* One may beat the pause. */
    char byte;

    check(pipe(ends) == 0);
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &often, NULL);
    check(pause() == -1 && errno == EINTR && read(ends[0], &byte, 1) == 1);

    action.sa_flags = SA_RESTART;
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &soon, NULL);
    check(read(ends[0], &byte, 1) == 1);
}

static long use_stack(long depth)
{
    volatile char frame[4000];
    frame[0] = 1;
    return depth ? use_stack(depth - 1) + frame[0] : 0;
}

static void memory(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = 64 << 20;
    check(setrlimit(RLIMIT_STACK, &limit) == 0 && use_stack(10000) == 10000);

    char *block = strdup("kept");
    for (size_t size = 1 << 10; size < 1 << 28; size *= 4) {
        char *larger = realloc(block, size);
        check(larger && strcmp(larger, "kept") == 0);
        block = larger;
    }

    int id = shmget(IPC_PRIVATE, 1 << 16, 0600);
    char *first = shmat(id, NULL, 0), *second = shmat(id, NULL, 0);
    shmctl(id, IPC_RMID, NULL);
    *first = 5;
    check(*second == 5 && shmdt(first) == 0 && shmdt(second) == 0);

    check((long)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0) >> 31 ==
          0);
}

static void knows_itself(void)
{
    char path[64], text[4096] = "";
    pthread_attr_t attributes;
    void *stack;
    size_t size;

    snprintf(path, sizeof path, "/proc/%d/task/%d/comm", getpid(), gettid());
    check(read(open(path, O_RDONLY), text, sizeof text) > 0);
    check(read(open("/proc/self/cmdline", O_RDONLY), text + 100, 1000) > 0);
    check(readlink("/proc/self/exe", text + 2000, 1000) > 0);
    printf("%s%s %s\nfirst free descriptor: %d\n", text, text + 100, text + 2000, dup(0));

    check(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &stack, &size);
    check((size_t)(path - (char *)stack) < size);
}

int main(int count, char **arguments)
{
    static const Scene scenes[] = {
        { "long_jumps", long_jumps },
        { "contexts", contexts },
        { "libraries", libraries },
        { "parallel_threads", parallel_threads },
        { "many_threads", many_threads },
        { "leaves_threads_running", leaves_threads_running },
        { "endless_rewriting", endless_rewriting },
        { "locks_with_owners", locks_with_owners },
        { "spawns", spawns },
        { "kills", kills },
        { "interrupted_calls", interrupted_calls },
        { "memory", memory },
        { "knows_itself", knows_itself },
        { 0 },
    };
    return play(scenes, count, arguments);
}
