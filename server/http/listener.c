#include "server/http/listener.h"

#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

static Addresses *resolve(const char *place, GError **error)
{
    const char *colon = strrchr(place, ':');
    if (!colon || colon == place ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, 65535, NULL, NULL))
        return fail_null(error, ERROR_INVALID, "--listen takes HOST:PORT, not '%s'", place);

    bool has_brackets = place[0] == '[' && colon[-1] == ']';
    g_autofree char *host =
        has_brackets ? g_strndup(place + 1, colon - place - 2) : g_strndup(place, colon - place);

    Addresses *found = NULL;
    int status = getaddrinfo(host, colon + 1, &(Addresses){ .ai_socktype = SOCK_STREAM }, &found);
    if (status != 0)
        return fail_null(error, ERROR_INVALID, "cannot listen on %s: %s", place,
                         gai_strerror(status));
    return found;
}

static char *url_of(int listener)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";

    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);

    if (strchr(host, ':'))
        return g_strdup_printf("http://[%s]:%s", g_str_equal(host, "::") ? "::1" : host, port);
    return g_strdup_printf("http://%s:%s", g_str_equal(host, "0.0.0.0") ? "127.0.0.1" : host, port);
}

/* A name such as localhost may have both kinds of address, and every client can reach IPv4. */
static const Addresses *prefer_ipv4(const Addresses *addresses)
{
    for (const Addresses *address = addresses; address; address = address->ai_next)
        if (address->ai_family == AF_INET)
            return address;
    return addresses;
}

int listener_open(const char *place, char **url, GError **error)
{
    g_autoptr(Addresses) addresses = resolve(place, error);
    if (!addresses)
        return -1;

    const Addresses *address = prefer_ipv4(addresses);
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
        bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
        *url = url_of(listener);
        return listener;
    }

    error_set_errno(error, "cannot listen on %s", place);
    if (listener >= 0)
        close(listener);
    return -1;
}
