/* script.h - split a build's shell script into commands that can run one after the other.
 *
 *     cd lib && ./configure && make -j4        cd lib, ./configure
 *                                              cd lib, make -j4
 *
 * If each stage succeeds in a shell of its own, and leaves only files behind, they have done what
 * the script does. Only plain commands at its start are split off; the last stage is all the rest.
 */
#pragma once

#include <glib.h>

#define MAX_STAGES 5

/* At least one stage, which is then the script itself. */
GStrv script_split(const char *script);
