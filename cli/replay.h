/* replay.h - let a command run again unseen: with the input of its first run, and no output.
 *
 * It works on this process's own streams, which the command inherits. A file is read again from
 * where it stood, and what comes down a pipe is recorded on its way. What is typed is not.
 */
#pragma once

#include "worker/engines/engine.h"

typedef struct Replay Replay;

Replay *replay_new(GError **error);
void replay_free(Replay *replay);

/* The engine's count, for the first run and for each later one. With no replay, it is just that. */
bool replay_count(Replay *replay, const Engine *engine, const Launcher *launcher,
                  const Counting *counting, Count *count, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)
