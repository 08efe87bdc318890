/* calls.c - call a review system's API, and read its answers. */
#include "server/reviews/site.h"

#include "core/text.h"
#include "core/transport.h"

#include <string.h>

#define MAX_PAGES 200
#define MAX_QUOTE_LENGTH 300
#define MIN_SECRET_LENGTH 4
#define GERRIT_GUARD ")]}'"

const char *site_quote(Site *site, const char *text)
{
    g_autoptr(GString) safe = g_string_new(text);
    const char *const secrets[] = {
        json_get_text(site->secrets, "token"),
        json_get_text(site->secrets, "secret"),
        site_escape(site, json_get_text(site->secrets, "secret")),
        site->authorization ? strrchr(site->authorization, ' ') + 1 : NULL,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        if (secrets[i] && strlen(secrets[i]) >= MIN_SECRET_LENGTH)
            g_string_replace(safe, secrets[i], "(secret)", 0);

    return site_keep(site, text_caption(g_strstrip(safe->str), MAX_QUOTE_LENGTH));
}

/* Anybody's comment may hold a NUL, which must not hide the others. */
static const json_t *read_body(Site *site, GError **error)
{
    const char *text = site->answer->body->str;
    if (g_str_has_prefix(text, GERRIT_GUARD))
        text += strlen(GERRIT_GUARD);

    json_t *value = *text ? json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL) : json_null();
    return value ? site_keep_value(site, value)
                 : fail_null(error, ERROR_UNAVAILABLE, "the answer is not JSON; check the url");
}

static const json_t *read_answer(Site *site, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (delivery_check(site->delivery, site->answer, &cause))
        return read_body(site, error);

    /* A page of HTML explains nothing. */
    const char *body = site->answer->body->str;
    const char *words = body[strspn(body, " \r\n")] == '<' ? "" : site_quote(site, body);
    return fail_null(error, error_kind(cause), "%s%s%s", cause->message, *words ? ": " : "", words);
}

const json_t *site_send(Site *site, Outgoing outgoing, const char *type, GError **error)
{
    const char *path = outgoing.url;
    if (*path == '~')
        path = site_format(site, "%s%s", site->home, path + 1);

    const char *const headers[] = { "Accept: application/json",
                                    site_format(site, "Content-Type: %s", type),
                                    site->authorization, NULL };
    outgoing.url = site_format(site, "%s%s", site->api, path);
    outgoing.headers = headers;
    outgoing.stop = site->delivery->stop;

    g_clear_pointer(&site->answer, answer_free);
    if (transport_check_secret(outgoing.url, "the token", error))
        site->answer = outgoing_call(&outgoing, error);
    if (site->answer && !site->clock)
        site->clock = answer_time(site->answer);

    const json_t *value = site->answer ? read_answer(site, error) : NULL;
    if (!value)
        g_prefix_error(error, "%s %.*s: ", outgoing.method, (int)strcspn(path, "?"), path);
    return value;
}

const json_t *site_call(Site *site, const char *method, const char *path, json_t *body,
                        GError **error)
{
    g_autofree char *text = body ? json_print(site_keep_value(site, body)) : NULL;
    Outgoing outgoing = { method, path, .body = text,
                          .is_repeatable = !g_str_equal(method, "POST") };
    return site_send(site, outgoing, "application/json", error);
}

const json_t *site_get(Site *site, const char *path, GError **error)
{
    return site_call(site, "GET", path, NULL, error);
}

/* The next page's own address is not used, so that the token goes nowhere else. */
static bool has_next_page(const Answer *answer, size_t count)
{
    const char *link = answer_header(answer, "link"), *next = answer_header(answer, "x-next-page");
    const char *total = answer_header(answer, "x-total-count");

    return (link && strstr(link, "rel=\"next\"")) || (next && *next) ||
           (total && g_ascii_strtoull(total, NULL, 10) > count);
}

const json_t *site_list(Site *site, const char *path, gint64 since, GError **error)
{
    g_autoptr(json_t) items = json_array();

    for (int number = 1; number <= MAX_PAGES; number++) {
        const json_t *page = site_get(site, site_format(site, "%s&page=%d", path, number), error);
        if (!page)
            return NULL;

        json_array_extend(items, (json_t *)page);
        const json_t *last = json_array_get(page, json_array_size(page) - 1);
        if (!last || !has_next_page(site->answer, json_array_size(items)) ||
            dig_time(last, "updated_at") < since)
            break;
    }
    return site_keep_value(site, g_steal_pointer(&items));
}

bool site_forgive(const Site *site, long status, GError **error)
{
    if (!site->answer || site->answer->status != status || site->delivery->pause)
        return false;

    g_clear_error(error);
    return true;
}
