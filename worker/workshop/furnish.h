/* furnish.h - what the operator adds to the sandbox: folders, a root file system and variables. */
#pragma once

#include "worker/workshop/workshop.h"

/* Checks them, and gives them to the workshop's sandbox. Its cache must be open. */
bool furnish_sandbox(Workshop *workshop, const WorkshopOptions *options, GError **error);
