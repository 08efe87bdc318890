/* What the translator pins: luck, the machine and the clock. */
#include "check.h"

#include <cpuid.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#define MS 1000000L
#define SLACK 20000 /* For the instructions around a wait. */

static long now_on(clockid_t clock)
{
    struct timespec time;
    check(clock_gettime(clock, &time) == 0);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static long read_word(int file)
{
    long word;
    check(read(file, &word, sizeof word) == sizeof word);
    return word;
}

static void *show_thread(void *unused)
{
    printf("thread %d\nthread_random %lx\n", gettid(), read_word(open("/dev/random", O_RDONLY)));
    return NULL;
}

static void luck(void)
{
    long word, hardware;
    pthread_t thread;

    check(getrandom(&word, sizeof word, 0) == sizeof word);
    __asm__ volatile("rdrand %0" : "=r"(hardware) : : "cc");
    printf("getrandom %lx\nrdrand %lx\n", word, hardware);
    printf("at_random %lx\n", *(long *)getauxval(AT_RANDOM));
    printf("urandom %lx\n", read_word(dup(open("/dev/urandom", O_RDONLY))));
    printf("rdtsc %llu\ntime %ld\nuptime %ld\n", __rdtsc(), time(NULL), now_on(CLOCK_MONOTONIC));
    printf("pid %d\nparent %d\ngroup %d\n", getpid(), getppid(), getpgrp());
    printf("stack %p\nheap %p\ncode %p\nlibrary %p\n", (void *)&word, malloc(1), luck, stdout);
    printf("mapping %p\n", mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

    pthread_create(&thread, NULL, show_thread, NULL);
    pthread_join(thread, NULL);

    fflush(stdout);
    if (!fork()) {
        printf("child %d\nchild_random %lx\n", getpid(), read_word(open("/dev/urandom", O_RDONLY)));
        exit(0);
    }
    wait(NULL);
}

static void machine(void)
{
    const unsigned erms = 1 << 9, fsrm = 1 << 4;
    unsigned a, b, c, d;
    cpu_set_t set;

    __cpuid_count(7, 0, a, b, c, d);
    sched_getaffinity(0, sizeof set, &set);
    printf("avx2 %d avx512 %d fast_strings %d cpus %ld %d\n", !!__builtin_cpu_supports("avx2"),
           !!__builtin_cpu_supports("avx512f"), b & erms || d & fsrm, sysconf(_SC_NPROCESSORS_ONLN),
           CPU_COUNT(&set));
}

static long from_timeval(struct timeval time)
{
    return time.tv_sec * 1000 * MS + time.tv_usec * 1000;
}

static long by_gettimeofday(void)
{
    struct timeval time;
    gettimeofday(&time, NULL);
    return from_timeval(time);
}

static long by_getrusage(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return from_timeval(usage.ru_utime) + from_timeval(usage.ru_stime);
}

static long by_times(void)
{
    struct tms ticks;
    times(&ticks);
    return ticks.tms_utime * 10 * MS;
}

static long by_time(void)
{
    return time(NULL) * 1000 * MS;
}

static long by_rdtsc(void)
{
    return (long)__rdtsc();
}

/* The time for 2 * turns instructions, without that for reading the clock. */
static long time_spin(clockid_t clock, long turns)
{
    long times[3];

    for (int i = 0; i < 3; i++) {
        spin(1 + (i == 2) * turns);
        times[i] = now_on(clock);
    }
    return times[2] - 2 * times[1] + times[0];
}

/* `amount` is the ns for each instruction. */
static void clocks(void)
{
    const struct {
        long (*read)(void);
        long unit;
    } ways[] = { { by_gettimeofday, 1000 },
                 { by_getrusage, 1000 },
                 { by_times, 10 * MS },
                 { by_time, 1000 * MS },
                 { by_rdtsc, 1 } };

    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        long start = ways[i].read(), turns = 10 * MS + ways[i].unit;
        spin(turns);
        check(labs(ways[i].read() - start - 2 * turns * amount) <= ways[i].unit + SLACK);
    }

    /* So often that the translator changes to a running total on the way. */
    time_spin(CLOCK_MONOTONIC, 1);
    for (int turn = 0; turn < 3000; turn++)
        check(time_spin(turn % (CLOCK_BOOTTIME + 1), turn) == 2 * amount * turn);
}

static void *spin_long(void *unused)
{
    spin(50 * MS);
    return NULL;
}

static void clocks_of_others(void)
{
    long start = now_on(CLOCK_MONOTONIC), own = now_on(CLOCK_THREAD_CPUTIME_ID);
    pthread_t thread;

    pthread_create(&thread, NULL, spin_long, NULL);
    pthread_join(thread, NULL);
    check(labs(now_on(CLOCK_MONOTONIC) - start - 100 * MS) < SLACK);
    check(now_on(CLOCK_THREAD_CPUTIME_ID) - own < SLACK);

    struct rusage usage;
    if (!fork())
        _exit(spin_long(NULL) != NULL);
    wait3(NULL, 0, &usage);
    check(labs(now_on(CLOCK_MONOTONIC) - start - 200 * MS) < 2 * SLACK);
    check(labs(from_timeval(usage.ru_utime) - 100 * MS) < SLACK);
}

static struct timespec soon_on(clockid_t clock)
{
    long due = now_on(clock) + 50 * MS;
    return (struct timespec){ due / (1000 * MS), due % (1000 * MS) };
}

static void ignore(int number)
{
}

static void wait_50_ms(int way)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec due = soon_on(way == 4 ? CLOCK_MONOTONIC : CLOCK_REALTIME);
    int timer = timerfd_create(CLOCK_REALTIME, 0);

    if (way == 0) {
        usleep(50000);
    } else if (way == 1) {
        poll(NULL, 0, 50);
    } else if (way == 2) {
        select(0, NULL, NULL, NULL, &(struct timeval){ .tv_usec = 50000 });
    } else if (way == 3) {
        epoll_wait(epoll_create1(0), &(struct epoll_event){ 0 }, 1, 50);
    } else if (way == 4) {
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    } else if (way == 5) {
        pthread_mutex_lock(&mutex);
        check(pthread_cond_timedwait(&never, &mutex, &due) == ETIMEDOUT);
    } else if (way == 6) {
        timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){ .it_value = due }, NULL);
        read_word(timer);
    } else {
        signal(SIGALRM, ignore);
        ualarm(50000, 50000); /* Again, should the first come before the pause. */
        pause();
    }
}

static void waits(void)
{
    for (int way = 0; way < 8; way++) {
        long start = now_on(CLOCK_MONOTONIC);
        wait_50_ms(way);

        long waited = now_on(CLOCK_MONOTONIC) - start;
        check(waited >= 50 * MS && waited < 50 * MS + SLACK);
    }
}

static void *tick(void *unused)
{
    for (;;)
        usleep(200);
    return unused;
}

/* A pause takes many times longer than the clock gives it, as any work does on a busy machine. */
static void sleeper(void)
{
    pthread_t thread;
    check(pthread_create(&thread, NULL, tick, NULL) == 0);

    long turns = 2 * MS, start = now_on(CLOCK_MONOTONIC);
    __asm__ volatile("1: pause; dec %0; jnz 1b" : "+r"(turns));
    check(now_on(CLOCK_MONOTONIC) - start < 7 * MS);
}

int main(int count, char **arguments)
{
    static const Scene scenes[] = {
        { "luck", luck },
        { "machine", machine },
        { "clocks", clocks },
        { "clocks_of_others", clocks_of_others },
        { "waits", waits },
        { "sleeper", sleeper },
        { 0 },
    };
    return play(scenes, count, arguments);
}
