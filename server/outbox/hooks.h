/* hooks.h - tell an outgoing webhook that a report is ready. */
#pragma once

#include "server/outbox/outbox.h"

Courier deliver_to_hook;
