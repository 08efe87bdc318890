/* couriers.c - who delivers each kind of the outbox's messages. */
#include "server/outbox/hooks.h"
#include "server/outbox/outbox.h"
#include "server/reviews/reviews.h"

static const struct {
    const char *kind;
    Courier *deliver;
} kinds[] = {
    { "hook", deliver_to_hook },      { "check", deliver_check },
    { "poll", deliver_poll },         { "disconnect", deliver_disconnect },
    { "sync", deliver_sync },         { "status", deliver_status },
    { "comment", deliver_comment },   { "notes", deliver_notes },
    { "farewell", deliver_farewell }, { 0 },
};

Courier *courier_of_kind(const char *kind)
{
    size_t i = 0;
    while (kinds[i].kind && !g_str_equal(kinds[i].kind, kind))
        i++;
    return kinds[i].deliver;
}
