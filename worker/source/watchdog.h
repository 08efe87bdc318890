/* watchdog.h - end a thread's wait for a remote that has gone silent, or when a fetch is canceled.
 *
 * libgit2 1.5 has no time-outs. A signal makes its blocked connect or recv fail. libssh2 just waits
 * again after a signal, so its socket is shut down as well.
 */
#pragma once

#include "worker/source/source.h"

typedef struct Watchdog Watchdog;

/* Watches the calling thread, which must also be the one to stop it. */
Watchdog *watchdog_start(const Remote *remote);
void watchdog_stop(Watchdog *watchdog);

/* The remote has just been heard from. */
void watchdog_feed(Watchdog *watchdog);
bool watchdog_saw_stall(const Watchdog *watchdog);

bool remote_is_canceled(const Remote *remote);
guint remote_patience(const Remote *remote);
