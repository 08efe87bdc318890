/* representation.h - send no more than the client lacks: ETags and gzip. */
#pragma once

#include "server/http/request.h"

/* Tags the 200 of a GET. It becomes a 304 if the client has it, and is compressed if that pays.
 * Other replies stay as they are, so those that hold secrets are never compressed. */
void representation_choose(const Request *request, Reply *reply);
