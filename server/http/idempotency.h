/* idempotency.h - answer a repeated POST as the first was answered, without doing it again. */
#pragma once

#include "server/http/request.h"

/* Calls the handler of an admitted request, unless its Idempotency-Key has been answered. The reply
 * is kept in the handler's own transaction, so the two stand or fall together. */
Reply *idempotency_handle(Request *request, GError **error);
