/* kinds.c - who delivers each kind of message. */
#include "server/outbox/hooks.h"
#include "server/outbox/outbox.h"

static const struct {
    const char *kind;
    Courier *deliver;
} kinds[] = {
    { "hook", deliver_to_hook },
    { 0 },
};

Courier *courier_of_kind(const char *kind)
{
    size_t i = 0;
    while (kinds[i].kind && !g_str_equal(kinds[i].kind, kind))
        i++;
    return kinds[i].deliver;
}
