/* scribes.h - threads that write a checkout's files, while another reads them from git. */
#pragma once

#include "worker/source/repository.h"

typedef struct Scribes Scribes;

/* A folder that is being filled. It is finished when all its files are, and it has been closed. */
typedef struct Shelving Shelving;

/* `finisher` may be NULL. */
Scribes *scribes_start(const Finisher *finisher);

/* Waits for all files and frees the scribes. Sets the error unless that is set already. */
bool scribes_end(Scribes *scribes, GError **error);

/* Takes the descriptor. `path` is from the checkout's root, and empty for that. */
Shelving *shelving_open(Scribes *scribes, int descriptor, const char *path);

/* Takes the blob. */
void shelving_add(Shelving *shelving, const char *name, git_blob *blob, git_filemode_t mode);

void shelving_close(Shelving *shelving);

/* Fails by errno. */
bool fail_to_write(const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelving, shelving_close)
