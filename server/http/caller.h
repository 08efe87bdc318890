/* caller.h - where a request came from, also through a proxy. */
#pragma once

#include "server/http/request.h"

#include <netinet/in.h>

typedef struct {
    bool is_local;           /* It comes from this machine, and no proxy says otherwise. */
    struct in6_addr network; /* An IPv4 address, or the first half of an IPv6 one. */
} Caller;

Caller caller_of(const Request *request);
