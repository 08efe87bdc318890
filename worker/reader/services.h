/* services.h - all that the worker does for a reader, which may by then be a stranger's program. */
#pragma once

#include "worker/reader/reader.h"
#include "worker/reader/wire.h"

/* A call that is malformed, or that the question does not allow, gets an empty reply. */
void services_reply(const Question *question, const Message *call, Message *reply);
