/* changes.h - the patch as blame sees it: runs of changed lines, and the lines that depend on them.
 *
 * It lives in a reader, and collects what one benchmark shows of each line.
 */
#pragma once

#include "core/diff.h"
#include "core/json.h"
#include "worker/explain/side_name.h"

typedef enum {
    REACH_UNKNOWN, /* No code was seen that comes from this line. */
    REACH_MISSED,
    REACH_EXECUTED,
} Reach;

typedef struct Change Change;

typedef struct {
    const DiffLine *diff;
    Change *change;
    guint index;  /* Among all changed lines. */
    char *code;   /* Without comments and spaces. */
    bool is_code; /* That is more than punctuation. */
    Reach reach;
    json_t *costs; /* From benchmark to instructions, or NULL. */
} ChangedLine;

/* Removed and added lines with no other line between them. A binary file is one, with no lines. */
struct Change {
    guint index;
    const DiffFile *file;
    GPtrArray *lines;
    guint start[2], end[2]; /* Its lines on each side, without the end. A side may have none. */
    size_t size;            /* How many bytes of code it alters. */
    bool is_inert;          /* It changes only comments and spacing. */
    bool is_tuning;         /* It changes only numbers. */
    bool is_definition;     /* It changes a macro, a constant or a table that has a name. */
    bool is_private;        /* Which no other file can use. */
};

/* A source file on one side. */
typedef struct {
    char *path; /* In the repository. */
    GPtrArray *changes;
    GHashTable *changed; /* From a line's number to its ChangedLine. */
    GHashTable *users; /* From a line's number to the definition that it names. NULL until read. */
    bool is_built;     /* The debug information of something that ran names it. */
} SourceFile;

typedef struct {
    Diff *diff;
    GPtrArray *all, *lines;  /* Of Change and of ChangedLine. */
    GHashTable *files[2];    /* From a path in the repository to its SourceFile. */
    GHashTable *resolved[2]; /* The same from a path in debug information. */
    GHashTable *definitions; /* From a name to the Change that alters its meaning. */
    bool has_seen_lines;     /* Some build had debug information. */
} Changes;

/* Takes the diff, and lasts as long as the reader. It has no definitions until definitions_find. */
Changes *changes_new(Diff *diff);

/* The repository's file that debug information means by `path`, or NULL. */
SourceFile *changes_find_file(Changes *changes, SideName side, const char *path);

/* Whether its file went into something that ran, as far as changes_find_file has been asked. */
bool change_is_built(const Changes *changes, const Change *change, SideName side);

/* A file of that side's checkout, or no lines at all. */
GStrv changes_read_lines(SideName side, const char *path);

ChangedLine *source_file_line(const SourceFile *file, guint number);

/* The changed definition that an unchanged line makes use of, or NULL. */
Change *changes_used_by(const Changes *changes, SideName side, SourceFile *file, guint number);

SideName changed_line_side(const ChangedLine *line);
guint changed_line_number(const ChangedLine *line);
const char *change_path(const Change *change, SideName side);

/* The head's path, or for a deleted file the base's. */
const char *change_last_path(const Change *change);
