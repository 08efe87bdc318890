/* check.h - for programs that check themselves, and pick what to do by their first argument. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define check(condition) check_at(condition, #condition, __LINE__)

typedef struct {
    const char *name;
    void (*run)(void);
} Scene;

/* The argument after the scene's name, or 0. */
static long amount;

static inline void check_at(int holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

/* Executes two instructions for each turn. */
static inline void spin(long turns)
{
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
}

/* The scenes end with an empty one. */
static inline int play(const Scene *scene, int count, char **arguments)
{
    check(count > 1);
    amount = count > 2 ? strtol(arguments[2], NULL, 10) : 0;

    while (scene->name && strcmp(scene->name, arguments[1]) != 0)
        scene++;
    check(scene->name != NULL);

    scene->run();
    puts("done");
    return EXIT_SUCCESS;
}
