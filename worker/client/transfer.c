#include "worker/client/transfer.h"

#include "core/transport.h"

#include <curl/curl.h>

#define CONNECT_SECONDS 10L
#define STOP_CHECK_MILLISECONDS 100
#define MAX_RETRY_SECONDS 600
#define MAX_REPLY_SIZE (256 << 20)

/* The multi interface, because it alone can be stopped promptly while nothing arrives. */
struct Link {
    CURLM *multi;
    CURL *easy;
    char cause[CURL_ERROR_SIZE];
};

typedef struct curl_slist Headers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)

static size_t collect(char *piece, size_t size, size_t count, void *data)
{
    GByteArray *reply = data;
    g_byte_array_append(reply, (const guint8 *)piece, size * count);
    return reply->len <= MAX_REPLY_SIZE ? size * count : 0;
}

Link *link_new(const char *token, bool is_local)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);

    Link *link = g_new0(Link, 1);
    link->multi = curl_multi_init();
    link->easy = curl_easy_init();

    curl_easy_setopt(link->easy, CURLOPT_ERRORBUFFER, link->cause);
    curl_easy_setopt(link->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(link->easy, CURLOPT_USERAGENT, "tare");
    curl_easy_setopt(link->easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(link->easy, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(link->easy, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(link->easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(link->easy, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(link->easy, CURLOPT_NOPROXY, is_local ? "*" : NULL);
    curl_easy_setopt(link->easy, CURLOPT_ACCEPT_ENCODING, is_local ? NULL : "gzip");
    if (transport_ca_file())
        curl_easy_setopt(link->easy, CURLOPT_CAINFO, transport_ca_file());
    return link;
}

void link_free(Link *link)
{
    curl_easy_cleanup(link->easy);
    curl_multi_cleanup(link->multi);
    curl_global_cleanup();
    g_free(link);
}

static void set_request(CURL *easy, const Transfer *transfer)
{
    curl_easy_setopt(easy, CURLOPT_URL, transfer->url);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, transfer->method);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)transfer->silence);

    if (!transfer->body) {
        curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
        return;
    }

    size_t size;
    const char *data = g_bytes_get_data(transfer->body, &size);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, size ? data : "");
}

static CURLcode perform(Link *link, const Transfer *transfer)
{
    gint64 deadline = G_MAXINT64;

    for (int running; curl_multi_perform(link->multi, &running) == CURLM_OK;) {
        const CURLMsg *done = curl_multi_info_read(link->multi, &(int){ 0 });
        if (done)
            return done->data.result;

        gint64 now = g_get_monotonic_time();
        if (transfer->stop && *transfer->stop)
            deadline = MIN(deadline, now + transfer->grace);
        if (now >= deadline)
            return CURLE_ABORTED_BY_CALLBACK;

        curl_multi_poll(link->multi, NULL, 0, STOP_CHECK_MILLISECONDS, NULL);
    }
    return CURLE_FAILED_INIT;
}

GBytes *link_transfer(Link *link, const Transfer *transfer, Heading *heading, GError **error)
{
    g_autoptr(GByteArray) reply = g_byte_array_new();
    g_autoptr(Headers) headers = NULL;
    for (const char *const *header = transfer->headers; *header; header++)
        headers = curl_slist_append(headers, *header);

    set_request(link->easy, transfer);
    curl_easy_setopt(link->easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(link->easy, CURLOPT_WRITEDATA, reply);

    curl_multi_add_handle(link->multi, link->easy);
    CURLcode result = perform(link, transfer);
    curl_multi_remove_handle(link->multi, link->easy);

    if (result == CURLE_ABORTED_BY_CALLBACK)
        return fail_null(error, ERROR_CANCELED, "stopped");
    if (result != CURLE_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "%s%s",
                         *link->cause ? link->cause : curl_easy_strerror(result),
                         result == CURLE_PEER_FAILED_VERIFICATION ? CA_ADVICE : "");

    curl_off_t seconds = 0;
    curl_easy_getinfo(link->easy, CURLINFO_RESPONSE_CODE, &heading->status);
    curl_easy_getinfo(link->easy, CURLINFO_RETRY_AFTER, &seconds);
    heading->retry_after = CLAMP(seconds, 0, MAX_RETRY_SECONDS) * G_TIME_SPAN_SECOND;
    return g_byte_array_free_to_bytes(g_steal_pointer(&reply));
}
