#include "server/outbox/hooks.h"

#include "core/moment.h"
#include "core/protocol.h"
#include "core/render/report.h"
#include "server/store/hooks.h"
#include "server/store/revisions.h"

#include <string.h>

#define EVENT "report.ready"
#define MAX_ROWS 100

typedef struct {
    const Delivery *delivery;
    json_t *hook, *revision;
    GBytes *report;
} Letter;

static void letter_clear(Letter *letter)
{
    json_decref(g_steal_pointer(&letter->hook));
    json_decref(g_steal_pointer(&letter->revision));
    g_clear_pointer(&letter->report, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Letter, letter_clear)

static bool gather(Transaction *transaction, void *data, GError **error)
{
    Letter *letter = data;
    const json_t *payload = letter->delivery->payload;

    letter_clear(letter);
    letter->hook = store_read_hook(transaction, json_get_integer(payload, "hook"));
    letter->revision = store_read_revision(transaction, json_get_integer(payload, "revision"));
    letter->report = store_read_report(transaction, json_get_integer(payload, "revision"));
    return (letter->hook && letter->report) || fail(error, ERROR_NOT_FOUND, "the hook was removed");
}

static json_t *list_rows_of_note(GBytes *stored)
{
    g_autoptr(json_t) report = json_parse_bytes(stored, NULL);
    g_autoptr(GPtrArray) rows = report_rows_of_note(report);

    json_t *list = json_array();
    for (guint i = 0; i < MIN(rows->len, MAX_ROWS); i++)
        json_array_append(list, rows->pdata[i]);
    return list;
}

/* The id and the time are signed with the rest, so a receiver can tell a repeat or a replay. */
static char *write_body(const Letter *letter)
{
    const char *site = letter->delivery->service->url;
    json_int_t id = json_get_integer(letter->revision, "id");
    g_autofree char *now = moment_format(g_get_real_time());

    g_autoptr(json_t) body = json_pack(
        "{s:s, s:o, s:s, s:O, s:o, s:o, s:o}", "event", EVENT, "id",
        json_sprintf("%lld-%lld", json_get_integer(letter->delivery->payload, "hook"), id),
        "sent_at", now, "revision", letter->revision, "url",
        json_sprintf("%s/revisions/%lld", site, id), "report_url",
        json_sprintf("%s" API_PREFIX "/revisions/%lld/report", site, id), "rows",
        list_rows_of_note(letter->report));
    return json_print(body);
}

bool deliver_to_hook(Delivery *delivery, GError **error)
{
    const Service *service = delivery->service;

    g_auto(Letter) letter = { .delivery = delivery };
    if (!database_transact(service->database, TO_READ, gather, &letter, error))
        return false;

    g_autofree char *url = vault_unseal(service->vault, json_get_text(letter.hook, "url"));
    g_autofree char *secret = vault_unseal(service->vault, json_get_text(letter.hook, "secret"));
    if (!url || !secret)
        return fail(error, ERROR_INVALID, "the stored hook is damaged");

    g_autofree char *body = write_body(&letter);
    g_autofree char *digest = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret,
                                                        strlen(secret), body, -1);
    g_autofree char *signature = g_strconcat("X-Tare-Signature-256: sha256=", digest, NULL);
    const char *headers[] = { "Content-Type: " JSON_TYPE, "X-Tare-Event: " EVENT, signature, NULL };

    g_autoptr(Answer) answer =
        outgoing_call(&(Outgoing){ "POST", url, headers, body, .stop = delivery->stop }, error);
    return answer && delivery_check(delivery, answer, error);
}
