#include "server/outbox/outgoing.h"

#include "core/transport.h"
#include "core/url.h"

#include <curl/curl.h>
#include <string.h>

#define CONNECT_SECONDS 10L
#define CALL_SECONDS 60L
#define MAX_ANSWER_SIZE (32 << 20)

#define USUAL_PAUSE 60
#define MAX_PAUSE (24 * 3600)

/* libcurl goes through all of them to find each. */
#define MAX_HEADERS 500

typedef struct curl_slist Headers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)

static size_t collect_body(char *piece, size_t size, size_t count, void *data)
{
    Answer *answer = data;
    g_string_append_len(answer->body, piece, size * count);
    return answer->body->len <= MAX_ANSWER_SIZE ? size * count : 0;
}

static void keep_headers(CURL *easy, Answer *answer)
{
    struct curl_header *header = NULL;
    for (int i = 0;
         i < MAX_HEADERS && (header = curl_easy_nextheader(easy, CURLH_HEADER, -1, header)); i++)
        g_hash_table_insert(answer->headers, g_ascii_strdown(header->name, -1),
                            g_strdup(header->value));
}

static int is_stopped(void *stop, curl_off_t a G_GNUC_UNUSED, curl_off_t b G_GNUC_UNUSED,
                      curl_off_t c G_GNUC_UNUSED, curl_off_t d G_GNUC_UNUSED)
{
    return *(const atomic_bool *)stop;
}

static void close_handle(void *easy)
{
    curl_easy_cleanup(easy);
    curl_global_cleanup();
}

static CURL *thread_handle(void)
{
    static GPrivate handle = G_PRIVATE_INIT(close_handle);

    if (!g_private_get(&handle)) {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        g_private_set(&handle, curl_easy_init());
    }
    return g_private_get(&handle);
}

static void set_request(CURL *easy, const Outgoing *outgoing, Answer *answer)
{
    curl_easy_setopt(easy, CURLOPT_URL, outgoing->url);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, outgoing->method);
    if (outgoing->body)
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, outgoing->body);

    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "tare");
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, CALL_SECONDS);
    if (transport_ca_file())
        curl_easy_setopt(easy, CURLOPT_CAINFO, transport_ca_file());

    /* A token for this machine must not cross the network to a proxy. */
    curl_easy_setopt(easy, CURLOPT_NOPROXY, url_is_loopback(outgoing->url) ? "*" : NULL);

    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, collect_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, answer);
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, is_stopped);
    curl_easy_setopt(easy, CURLOPT_XFERINFODATA, outgoing->stop);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
}

Answer *outgoing_call(const Outgoing *outgoing, GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    answer->body = g_string_new(NULL);
    answer->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    g_autoptr(Headers) headers = curl_slist_append(NULL, "Expect:");
    for (const char *const *header = outgoing->headers; *header; header++)
        headers = curl_slist_append(headers, *header);

    /* On a kept connection that breaks, curl sends the request again, which could post twice. */
    CURL *easy = thread_handle();
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)!outgoing->is_repeatable);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    set_request(easy, outgoing, answer);

    CURLcode result = curl_easy_perform(easy);
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &answer->status);
    keep_headers(easy, answer);
    curl_easy_reset(easy);

    if (result == CURLE_ABORTED_BY_CALLBACK)
        return fail_null(error, ERROR_CANCELED, "the server stopped");
    if (result != CURLE_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "no answer: %s%s", curl_easy_strerror(result),
                         result == CURLE_PEER_FAILED_VERIFICATION ? CA_ADVICE : "");
    return g_steal_pointer(&answer);
}

void answer_free(Answer *answer)
{
    g_string_free(answer->body, TRUE);
    g_hash_table_unref(answer->headers);
    g_free(answer);
}

const char *answer_header(const Answer *answer, const char *name)
{
    return g_hash_table_lookup(answer->headers, name);
}

gint64 answer_time(const Answer *answer)
{
    const char *date = answer_header(answer, "date");
    gint64 time = date ? curl_getdate(date, NULL) : -1;
    return time > 0 ? time : g_get_real_time() / G_USEC_PER_SEC;
}

static gint64 asked_pause(const Answer *answer)
{
    const char *after = answer_header(answer, "retry-after");
    const char *reset = answer_header(answer, "x-ratelimit-reset");

    if (after && g_ascii_isdigit(*after))
        return MAX(g_ascii_strtoll(after, NULL, 10), 1);
    if (after)
        return MAX(curl_getdate(after, NULL) - answer_time(answer), 1);
    if (reset && g_strcmp0(answer_header(answer, "x-ratelimit-remaining"), "0") == 0)
        return MAX(CLAMP(g_ascii_strtoll(reset, NULL, 10), 0, G_MAXUINT) - answer_time(answer), 1);

    bool is_limited = answer->status == 429 ||
                      (answer->status == 403 && strcasestr(answer->body->str, "rate limit"));
    return is_limited ? USUAL_PAUSE : 0;
}

int answer_pause(const Answer *answer)
{
    return answer->status < 400 ? 0 : MIN(asked_pause(answer), MAX_PAUSE);
}
