/* diff.h - how two trees differ, line by line, for blame and for the report.
 *
 * Paths and text are the repository's bytes, so they need text_printable before they are shown.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define DIFF_CONTEXT 3

/* A file past either limit is listed without hunks. The second bounds all files' lines together. */
#define DIFF_MAX_FILE_SIZE ((size_t)16 * 1024 * 1024)
#define DIFF_MAX_SIZE ((size_t)16 * 1024 * 1024)

typedef struct {
    char origin;              /* ' ', '+' or '-'. */
    guint old_line, new_line; /* From 1; 0 on the side that lacks the line. */
    char *text;               /* Without its line ending. */
} DiffLine;

/* As in a hunk's header: a side with no lines starts at the line before. */
typedef struct {
    guint old_start, old_count, new_start, new_count;
    GArray *lines; /* DiffLine */
} DiffHunk;

typedef struct {
    char *old_path, *new_path; /* The first is NULL for an added file, the second for a deleted. */
    bool is_binary;
    bool is_too_large; /* Its lines may have changed, though it has no hunks. */
    GPtrArray *hunks;  /* DiffHunk */
} DiffFile;

typedef struct {
    GPtrArray *files; /* DiffFile, in the order of their paths. */
} Diff;

Diff *diff_new(void);
void diff_free(Diff *diff);

/* Each gives the new part, which belongs to the diff. */
DiffFile *diff_add_file(Diff *diff, const char *old_path, const char *new_path);
DiffHunk *diff_add_hunk(DiffFile *file, guint old_start, guint old_count, guint new_start,
                        guint new_count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)
