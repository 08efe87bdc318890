/* ids.h - pinned ids of processes and threads.
 *
 * They are handed out in order, from a start that the seed picks above any real id. So the two
 * kinds never clash, and ids from outside the command pass unchanged.
 */
#pragma once

#include <signal.h>

#include "worker/translator/world.h"

/* In the first process: pins its own id, and those of its parent, group and session. */
void ids_start(void);

/* Ids are handed out before the real one is known. */
int id_new(void);
void id_bind(int pinned, int real);

/* A negative id, which names a group, stays negative. */
int id_to_real(int pinned);
int id_to_pinned(int real);

/* NULL if the id is not a pinned one. */
Task *task_of(int pinned);

void ids_pin_sender(siginfo_t *info);
