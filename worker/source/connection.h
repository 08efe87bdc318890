/* connection.h - a connection to a remote that logs in, can be canceled, and never hangs. */
#pragma once

#include "worker/source/repository.h"

typedef struct Connection Connection;

/* All calls come from the thread that opened it. */
Connection *connection_open(Source *source, GError **error);
void connection_free(Connection *connection);

/* What the remote has, as libgit2 lists it. */
const git_remote_head **connection_refs(Connection *connection, size_t *count);

/* Stores the objects of these refs, which may end in a star. */
bool connection_download(Connection *connection, const char *const *refs, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, connection_free)
