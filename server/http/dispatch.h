/* dispatch.h - take a request to its handler, in the order that its parts arrive. */
#pragma once

#include "server/http/request.h"

/* With the headers: finds the route, and checks the query. */
bool dispatch_route(Request *request, GError **error);

/* Before a body is read, so that only those who may send one cost any memory. */
bool dispatch_admit(Request *request, GError **error);

/* Whether the route takes a body of that size. */
bool dispatch_check_size(const Request *request, guint64 size, GError **error);

/* With the whole body: admits the request and runs its handler, in one transaction. */
Reply *dispatch_run(Request *request, GError **error);
