/* masquerade.h - find the compiler behind a link to ccache.
 *
 * A build that puts ccache before its compiler, as many a CMakeLists.txt does, runs
 * `ccache /usr/lib/ccache/cc`. That link then runs the next cc in PATH, whichever it is.
 */
#pragma once

/* The first program of that name in PATH that is no such link, or NULL. It is never freed. */
char *masquerade_search(const char *name);

/* The path itself if it is no such link; NULL if nothing is behind it. */
char *masquerade_resolve(char *compiler);
