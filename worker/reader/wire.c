/* wire.c - a message is a header, with the descriptor if there is one, then its JSON and its bytes.
 */
#include "worker/reader/wire.h"

#include "worker/disk/files.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_JSON (32 << 20)
#define MAX_BYTES (256 << 20)
#define CHECK_INTERVAL_MS 50

typedef struct {
    guint64 json_size, bytes_size;
} Header;

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
} Control;

static bool wait_until_ready(const Wire *wire, short event, GError **error)
{
    do {
        if (wire->canceled && *wire->canceled)
            return fail(error, ERROR_CANCELED, "canceled");
        if (g_get_monotonic_time() > wire->deadline)
            return fail(error, ERROR_UNAVAILABLE, "timed out");
    } while (!wire->trusts_peer &&
             poll(&(struct pollfd){ wire->socket, event, 0 }, 1, CHECK_INTERVAL_MS) <= 0);
    return true;
}

/* Sends or receives all of `size`. The control data goes with the first part. */
static bool transfer(const Wire *wire, short event, void *data, size_t size, Control *control,
                     GError **error)
{
    int flags = wire->trusts_peer ? 0 : MSG_DONTWAIT;

    for (struct iovec rest = { data, size }; rest.iov_len > 0;) {
        struct msghdr part = { .msg_iov = &rest,
                               .msg_iovlen = 1,
                               .msg_control = control,
                               .msg_controllen = control ? sizeof *control : 0 };
        if (!wait_until_ready(wire, event, error))
            return false;

        ssize_t done = event == POLLIN ? recvmsg(wire->socket, &part, flags)
                                       : sendmsg(wire->socket, &part, flags | MSG_NOSIGNAL);
        if (done < 0 && (errno == EAGAIN || errno == EINTR))
            continue;
        if (done <= 0)
            return fail(error, ERROR_NOT_FOUND, "hung up");

        rest = (struct iovec){ (char *)rest.iov_base + done, rest.iov_len - done };
        control = NULL;
    }
    return true;
}

bool wire_send(const Wire *wire, const Message *message, GError **error)
{
    g_autofree char *text = json_dumps(message->json, JSON_COMPACT);
    if (!text)
        return fail(error, ERROR_FAILED, "has a message that is no JSON");

    gsize size = 0;
    const void *bytes = message->bytes ? g_bytes_get_data(message->bytes, &size) : NULL;
    Header header = { strlen(text), size };

    Control control = { .room = { 0 } };
    control.header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(int)),
                                       .cmsg_level = SOL_SOCKET,
                                       .cmsg_type = SCM_RIGHTS };
    memcpy(CMSG_DATA(&control.header), &message->file, sizeof(int));

    return transfer(wire, POLLOUT, &header, sizeof header, message->file < 0 ? NULL : &control,
                    error) &&
           transfer(wire, POLLOUT, text, header.json_size, NULL, error) &&
           transfer(wire, POLLOUT, (void *)bytes, size, NULL, error);
}

/* A NUL follows the bytes. */
static GBytes *receive_bytes(const Wire *wire, size_t size, GError **error)
{
    g_autofree char *bytes = g_malloc(size + 1);
    bytes[size] = '\0';
    if (!transfer(wire, POLLIN, bytes, size, NULL, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

bool wire_receive(const Wire *wire, Message *message, GError **error)
{
    Header header;
    Control control = { .room = { 0 } };
    if (!transfer(wire, POLLIN, &header, sizeof header, wire->trusts_peer ? &control : NULL, error))
        return false;

    if (control.header.cmsg_type == SCM_RIGHTS)
        memcpy(&message->file, CMSG_DATA(&control.header), sizeof(int));
    if (!wire->trusts_peer && (header.json_size > MAX_JSON || header.bytes_size > MAX_BYTES))
        return fail(error, ERROR_TOO_LARGE, "sent more than the limit of %d MiB",
                    (header.json_size > MAX_JSON ? MAX_JSON : MAX_BYTES) >> 20);

    g_autoptr(GBytes) text = receive_bytes(wire, header.json_size, error);
    message->bytes = text ? receive_bytes(wire, header.bytes_size, error) : NULL;
    if (!message->bytes)
        return false;

    message->json = json_parse_bytes(text, NULL);
    return message->json || fail(error, ERROR_FAILED, "sent something that is no JSON");
}

void message_clear(Message *message)
{
    json_decref(message->json);
    g_bytes_unref(message->bytes);
    if (message->file >= 0)
        close(message->file);
}

json_t *wire_pack_text(const char *text)
{
    g_autofree char *escaped = text ? g_strescape(text, NULL) : NULL;
    return json_text(escaped);
}

/* GLib would warn of that, and so let a reader write in the worker's log. */
static bool ends_within_escape(const char *text)
{
    bool is_within = false;
    for (; *text; text++)
        is_within = !is_within && *text == '\\';
    return is_within;
}

char *wire_unpack_text(const json_t *text)
{
    const char *escaped = json_string_value(text);
    return escaped && !ends_within_escape(escaped) ? g_strcompress(escaped) : NULL;
}

json_t *wire_pack_texts(const char *const *texts)
{
    json_t *list = json_array();
    for (; *texts; texts++)
        json_array_append_new(list, wire_pack_text(*texts));
    return list;
}

GStrv wire_unpack_texts(const json_t *texts)
{
    GStrv list = g_new0(char *, json_array_size(texts) + 1);
    for (size_t i = 0; (list[i] = wire_unpack_text(json_array_get(texts, i))); i++)
        continue;
    return list;
}

json_t *wire_pack_set(GHashTable *set)
{
    g_autofree void **texts = g_hash_table_get_keys_as_array(set, NULL);
    return wire_pack_texts((const char *const *)texts);
}

GHashTable *wire_unpack_set(const json_t *texts)
{
    GHashTable *set = files_new_table();
    g_autofree GStrv list = wire_unpack_texts(texts);
    for (GStrv text = list; *text; text++)
        g_hash_table_add(set, *text);
    return set;
}
