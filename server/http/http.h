/* http.h - libmicrohttpd: read requests, hand them to the dispatcher, and send or hold its replies.
 */
#pragma once

#include "server/http/request.h"

typedef struct Http Http;

/* Takes over the listening socket. The service must outlive it. */
Http *http_start(const Service *service, int listener, GError **error);

/* Those who wait get the reply that holds for now. */
void http_stop(Http *http);

/* How many have ended so far. */
guint64 http_count_requests(const Http *http);

void http_end_overdue_waits(Http *http);
void http_end_abandoned_waits(Http *http);
