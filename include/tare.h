/* tare.h - named timers inside a program. Copy this file into your project; it is C99 and C++11.
 *
 *     tare_begin("parse");
 *     tare_begin("lex");       // a row of its own, parse/lex
 *     …
 *     tare_end();
 *     tare_end();
 *
 *     { TARE_SCOPE("emit"); … }    // ends with the block
 *
 * While tare counts, each timer becomes a row with all the instructions that its threads executed
 * between its begins and ends. Elsewhere a call costs a load and a branch, and on other systems
 * than Linux, or with TARE_DISABLE defined, nothing.
 */
#ifndef TARE_H
#define TARE_H

#if defined(__linux__) && defined(__GNUC__) && defined(__LP64__) && !defined(TARE_DISABLE)

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TARE_MAX_TIMERS 1024 /* For each thread. */

struct tare_timer {
    char name[64];
    int parent, first_child, next_sibling;
    long long total, start;
};

/* Timer 0 stands for the thread itself. `overhead` is what these functions have spent. */
struct tare_thread {
    struct tare_timer timers[TARE_MAX_TIMERS];
    int count, current, too_deep, process;
    long long overhead;
    struct tare_thread *next;
};

/* Weak, so that every file which includes this header shares them. */
__attribute__((weak)) int tare_state; /* 0 until the first call; then 1 under tare, else -1. */
__attribute__((weak)) struct tare_thread *tare_threads;
__attribute__((weak)) __thread struct tare_thread *tare_this_thread;

/* Under names of our own, since strict C hides both. */
int tare_clock_gettime(int clock, struct timespec *time) __asm__("clock_gettime");
int tare_getpid(void) __asm__("getpid");

/* Under tare, a thread's clock advances 1 ns for each of its instructions. */
static inline long long tare_now(void)
{
    struct timespec time;
    tare_clock_gettime(3 /* CLOCK_THREAD_CPUTIME_ID */, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static inline void tare_write_name(FILE *file, const struct tare_thread *thread, int index)
{
    const struct tare_timer *timer = &thread->timers[index];
    if (timer->parent != 0) {
        tare_write_name(file, thread, timer->parent);
        fputc('/', file);
    }
    fputs(timer->name, file);
}

static void tare_end_timer(void);

static inline void tare_write(void)
{
    while (tare_this_thread && tare_this_thread->current)
        tare_end_timer();

    const char *path = getenv("TARE_TIMERS");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;

    /* Other processes append too, so each line must go out whole. */
    setvbuf(file, NULL, _IOLBF, 0);
    for (const struct tare_thread *thread = tare_threads; thread; thread = thread->next) {
        for (int i = 1; thread->process == tare_getpid() && i <= thread->count; i++) {
            fprintf(file, "%lld ", thread->timers[i].total);
            tare_write_name(file, thread, i);
            fputc('\n', file);
        }
    }
    fclose(file);
}

static inline struct tare_thread *tare_enter(void)
{
    int unknown = 0, state = getenv("TARE_TIMERS") ? 1 : -1;
    if (__atomic_compare_exchange_n(&tare_state, &unknown, state, 0, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST) &&
        state > 0)
        atexit(tare_write);
    if (state < 0)
        return NULL;

    struct tare_thread *thread = (struct tare_thread *)calloc(1, sizeof *thread);
    if (!thread)
        abort();

    thread->process = tare_getpid();
    thread->next = __atomic_exchange_n(&tare_threads, thread, __ATOMIC_SEQ_CST);
    return tare_this_thread = thread;
}

/* Returns 0 if there is no room for a new one. */
static inline int tare_find(struct tare_thread *thread, const char *name)
{
    struct tare_timer *timers = thread->timers;
    size_t length = sizeof timers->name - 1;

    int *link = &timers[thread->current].first_child;
    while (*link && strncmp(timers[*link].name, name, length) != 0)
        link = &timers[*link].next_sibling;

    if (!*link && thread->count + 1 < TARE_MAX_TIMERS) {
        *link = ++thread->count;
        timers[*link].parent = thread->current;
        snprintf(timers[*link].name, length + 1, "%s", name);
    }
    return *link;
}

__attribute__((noinline, unused)) static void tare_begin_timer(const char *name)
{
    long long entered = tare_now();

    /* A forked child starts afresh, or its parent's work would count twice. */
    struct tare_thread *thread = tare_this_thread;
    if ((!thread || thread->process != tare_getpid()) && !(thread = tare_enter()))
        return;

    int index = thread->too_deep ? 0 : tare_find(thread, name);
    thread->too_deep += index == 0;
    thread->current = index ? index : thread->current;

    thread->timers[index].start = entered - thread->overhead;
    thread->overhead += tare_now() - entered;
}

__attribute__((noinline, unused)) static void tare_end_timer(void)
{
    long long entered = tare_now();
    struct tare_thread *thread = tare_this_thread;

    if (thread && thread->too_deep) {
        thread->too_deep--;
    } else if (thread && thread->current) {
        struct tare_timer *timer = &thread->timers[thread->current];
        timer->total += entered - thread->overhead - timer->start;
        thread->current = timer->parent;
    }
}

static inline void tare_begin(const char *name)
{
    if (__builtin_expect(__atomic_load_n(&tare_state, __ATOMIC_RELAXED) >= 0, 0))
        tare_begin_timer(name);
}

static inline void tare_end(void)
{
    if (__builtin_expect(__atomic_load_n(&tare_state, __ATOMIC_RELAXED) > 0, 0))
        tare_end_timer();
}

static inline void tare_end_scope(const int *scope __attribute__((unused)))
{
    tare_end();
}

#define TARE_JOIN(a, b) a##b
#define TARE_VARIABLE(line) TARE_JOIN(tare_scope_, line)
#define TARE_SCOPE(name)                                                                 \
    const int TARE_VARIABLE(__LINE__) __attribute__((cleanup(tare_end_scope), unused)) = \
        (tare_begin(name), 0)

#else

#define tare_begin(name) ((void)0)
#define tare_end() ((void)0)
#define TARE_SCOPE(name) ((void)0)

#endif
#endif
