/* site.h - the copy of the work tree that a scout tries things in. */
#pragma once

#include "core/json.h"
#include "core/recipe/draft.h"
#include "worker/disk/cache.h"
#include "worker/workshop/workshop.h"

/* Folders that hold other people's code, or a test's data. */
#define FOREIGN_FOLDER                                                                             \
    "(^|/"                                                                                         \
    ")(vendor|third.?party|3rd.?party|external|extern|_?deps|subprojects|testdata|node_modules)(/" \
    "|$)"

/* How a benchmark's program or target is usually named. */
#define BENCHMARK_NAME "(?i)bench|(^|[_.-])(perf|speed)(test)?s?($|[_.-])"

typedef struct {
    const Workshop *workshop;
    CacheEntry *scratch; /* Its content is the layer. */
    GStrv files;         /* All of the tree's. */

    char *failure;    /* How the last command failed, with the end of its log; or NULL. */
    bool timed_out;   /* Whether that is why. */
    guint64 cpu_time; /* Of the last command, in ns. */
    GError *error;    /* The machine's first fault, after which no command runs. */
} Site;

typedef enum {
    OFFLINE,
    ONLINE,
    BRIEFLY, /* As a benchmark, for a few seconds. Its writes are dropped. */
} Manner;

/* Runs a line of shell in the checkout. Returns its output, or NULL if it failed. */
char *site_ask(Site *site, Manner manner, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool site_run(Site *site, Manner manner, const char *line);
json_t *site_ask_for_json(Site *site, const char *line);

/* The instructions of such a line, run BRIEFLY; 0 if they cannot be counted. With a `function`,
 * those within it, and 0 if other threads or processes may have done its work. */
guint64 site_count(Site *site, const char *line, const char *function);

bool site_has(const Site *site, const char *file);

/* Empty if it cannot be read. */
char *site_read(const Site *site, const char *file);

/* The project's own files whose path matches one pattern, and whose text the other if it is given.
 * Borrowed. */
GPtrArray *site_find(const Site *site, const char *path_pattern, const char *text_pattern);

/* A name for the build's folder that the tree leaves free. */
const char *site_build_folder(const Site *site);

/* In these two, ^ and $ hold at each line. The second gives each match's first group. */
bool matches(const char *pattern, const char *text);
GStrv find_all(const char *pattern, const char *text);

/* Appends `before`, and the text as one word of shell. */
void add_word(GString *line, const char *before, const char *text);

/* The first text in one of an object's lists, or NULL. */
const char *first_of(const json_t *object, const char *list);

/* Runs a built program, from the root or else from `other_folder`, which may be NULL. */
Candidate *add_program(Draft *draft, const char *path, const char *other_folder);

/* One for each kind of project. False means that its build system fails; site->failure says how. */
bool draft_cargo(Site *site, Draft *draft);
bool draft_cmake(Site *site, Draft *draft);
bool draft_go(Site *site, Draft *draft);
bool draft_make(Site *site, Draft *draft);
bool draft_meson(Site *site, Draft *draft);
bool draft_python(Site *site, Draft *draft);
