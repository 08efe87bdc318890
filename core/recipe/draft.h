/* draft.h - a tare.yml being written by `tare init`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name, *run;
    const char *harness; /* Or NULL. */
    char *other_run;     /* To try if `run` fails, or NULL. */
    char *program;       /* A built file that may prove to hold a harness, or NULL. */
    char *goal;          /* The build's command, or word of its last one, that makes it; or NULL. */
    char *remark;        /* A comment to stand above it, or NULL. */
    bool is_off;         /* It is written as a comment. */
} Candidate;

typedef struct {
    GPtrArray *fetch, *build; /* Commands, which are joined by &&. */
    GPtrArray *inputs;
    GPtrArray *benchmarks; /* Of Candidate. */
} Draft;

Draft *draft_new(void);
void draft_free(Draft *draft);

/* Adds to the draft's fetch, build or inputs. */
void draft_add(GPtrArray *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes `run`. A name that is taken gets a number. */
Candidate *draft_add_benchmark(Draft *draft, const char *name, char *run, const char *harness);

/* Of those that are on. */
guint draft_count_benchmarks(const Draft *draft);

/* One line of shell. */
char *draft_join(const GPtrArray *commands);

char *draft_print(const Draft *draft);

/* As a shell needs it, with quotes only if it does. */
char *shell_word(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
