/* environment.h - fingerprints of all, beside the tree, that can move a number. */
#pragma once

#include "worker/engines/engine.h"
#include "worker/sandbox/sandbox.h"

/* Of the toolchains and libraries that the sandbox shows, as they are now. */
char *environment_of_system(const Sandbox *sandbox);

/* Of those, the engine's rules and the CPU that it shows. Results compare only if this is equal. */
char *environment_name(const char *system, const Engine *engine, bool native_cpu);

/* The names for the pinned CPU and the real one, with a comma between. */
char *environment_list(const Sandbox *sandbox, const Engine *engine);
