/* wire.h - the messages between the worker and a reader. Either end takes turns with the other. */
#pragma once

#include "core/json.h"

#include <stdatomic.h>

typedef struct {
    int socket;
    gint64 deadline;             /* As g_get_monotonic_time gives it. */
    const atomic_bool *canceled; /* May be NULL. */
    bool trusts_peer;            /* Else sizes are limited, and descriptors are dropped. */
} Wire;

typedef struct {
    json_t *json;
    GBytes *bytes; /* May be NULL. */
    int file;      /* A descriptor, or -1. */
} Message;

#define NO_MESSAGE { .file = -1 }

/* The error is ERROR_NOT_FOUND if the other end is gone, and ERROR_UNAVAILABLE past the deadline.
 */
bool wire_send(const Wire *wire, const Message *message, GError **error);
bool wire_receive(const Wire *wire, Message *message, GError **error);

void message_clear(Message *message);

/* A path may be any bytes, so it travels in C's escapes. What is malformed comes back as NULL. */
json_t *wire_pack_text(const char *text);
char *wire_unpack_text(const json_t *text);

json_t *wire_pack_texts(const char *const *texts);
GStrv wire_unpack_texts(const json_t *texts);

/* The same for a set of texts. */
json_t *wire_pack_set(GHashTable *set);
GHashTable *wire_unpack_set(const json_t *texts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Message, message_clear)
