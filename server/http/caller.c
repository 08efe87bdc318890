#include "server/http/caller.h"

#include <arpa/inet.h>
#include <string.h>

/* IPv4 goes as ::ffff:a.b.c.d, which is also how a socket for both kinds gives it. */
static struct in6_addr widen(struct in_addr address)
{
    return (struct in6_addr){ .s6_addr32 = { 0, 0, htonl(0xffff), address.s_addr } };
}

static struct in6_addr address_of(const struct sockaddr *peer)
{
    return peer->sa_family == AF_INET6 ? ((const struct sockaddr_in6 *)peer)->sin6_addr
                                       : widen(((const struct sockaddr_in *)peer)->sin_addr);
}

static bool is_loopback(const struct in6_addr *address)
{
    return IN6_IS_ADDR_V4MAPPED(address) ? address->s6_addr[12] == 127
                                         : IN6_IS_ADDR_LOOPBACK(address);
}

/* 10/8, 172.16/12, 192.168/16, 100.64/10 and fc00::/7. */
static bool is_private(const struct in6_addr *address)
{
    const guint8 *byte = address->s6_addr + 12;
    if (!IN6_IS_ADDR_V4MAPPED(address))
        return (address->s6_addr[0] & 0xfe) == 0xfc;

    return byte[0] == 10 || (byte[0] == 172 && (byte[1] & 0xf0) == 16) ||
           (byte[0] == 192 && byte[1] == 168) || (byte[0] == 100 && (byte[1] & 0xc0) == 64);
}

/* The proxy wrote the last entry, and the client any before it. Some proxies add a port. */
static bool read_forwarded(const char *header, struct in6_addr *address)
{
    const char *comma = strrchr(header, ',');
    g_autofree char *entry = g_strstrip(g_strdup(comma ? comma + 1 : header));
    if (inet_pton(AF_INET6, entry, address) == 1)
        return true;

    bool has_brackets = *entry == '[';
    entry[strcspn(entry, has_brackets ? "]" : ":")] = '\0';
    if (has_brackets)
        return inet_pton(AF_INET6, entry + 1, address) == 1;

    struct in_addr narrow;
    if (inet_pton(AF_INET, entry, &narrow) != 1)
        return false;
    *address = widen(narrow);
    return true;
}

Caller caller_of(const Request *request)
{
    struct in6_addr peer = address_of(request->peer), forwarded;
    Caller caller = { is_loopback(&peer) && !request->forwarded_for, peer };

    if (request->forwarded_for && (is_loopback(&peer) || is_private(&peer)) &&
        read_forwarded(request->forwarded_for, &forwarded))
        caller.network = forwarded;

    /* One subscriber has all addresses of a /64. */
    if (!IN6_IS_ADDR_V4MAPPED(&caller.network))
        caller.network.s6_addr32[2] = caller.network.s6_addr32[3] = 0;
    return caller;
}
