/* account.h - the user that a sandbox runs as: our own, or nobody if we are root.
 *
 * Started by root, bubblewrap would leave the command root's powers over /proc/sys, and no limit on
 * processes. But nobody cannot walk to root's private folders, so they are first staged: mounted
 * where it can, in a mount namespace that only this one bubblewrap sees.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The path by which the account will reach the folder. Adds it to `staged` if it must. */
char *account_stage(GPtrArray *staged, const char *folder);

/* Stages the folders and becomes the account. For a new child, between fork and exec. */
void account_enter(void *staged);

/* For a process of one thread. */
bool account_become(void);

/* Whether it may read a file, by its real path, if it is shown a folder above that. */
bool account_may_read(const char *folder, const char *path);

/* These make the account the owner. */
void account_give(const char *path);
void account_give_at(int folder, const char *name);
void account_give_descriptor(int descriptor);
