/* memo.h - remember a digest of a preprocessor's text, with all that it looked at.
 *
 * ccache's own direct mode knows only the headers that were found, so it misses a new one that
 * hides an older one. A memo comes from the preprocessor's system calls, and so holds the names
 * that it tried in vain too. Only a watched build can make one; any build can use it.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <time.h>

#define DIGEST_SIZE 32

typedef struct {
    char file[PATH_MAX];
    struct timespec start;
    unsigned char text[DIGEST_SIZE];
} Memo;

/* Sets `text`, if that command has run in this folder and all that it looked at is as it was.
 * `output` is the one argument that does not matter. */
bool memo_recall(Memo *memo, const char *store, char **command, const char *output);

/* Around the preprocessor's run. Without `text`, nothing is remembered. */
void memo_begin(Memo *memo);
void memo_end(const Memo *memo, bool has_text);
