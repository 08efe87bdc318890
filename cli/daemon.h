/* daemon.h - what the commands that run until they are stopped have in common. */
#pragma once

#include <stdatomic.h>

/* Begins the log. Returns the flag that SIGTERM and SIGINT set. */
atomic_bool *daemon_begin(void);

/* Set too by SIGINT, or by a second SIGTERM. */
const atomic_bool *daemon_hurry(void);
