/* daemon.h - what the commands that run until they are stopped have in common. */
#pragma once

#include <stdatomic.h>

/* Sends g_message to stderr, a dated line each. Returns the flag that SIGTERM and SIGINT set. */
atomic_bool *daemon_begin(void);
