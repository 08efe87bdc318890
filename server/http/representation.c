#include "server/http/representation.h"

#include "server/http/routes.h"

#include <sodium.h>
#include <string.h>
#include <zlib.h>

#define LEAST_TO_COMPRESS 1024
#define GZIP_WINDOW (MAX_WBITS + 16) /* How zlib is asked for gzip's framing. */

static GBytes *gzip(GBytes *plain, int level)
{
    z_stream stream = {
        .next_in = (Bytef *)g_bytes_get_data(plain, NULL),
        .avail_in = g_bytes_get_size(plain),
    };
    if (deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("zlib cannot start");

    stream.avail_out = deflateBound(&stream, stream.avail_in);
    Bytef *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return g_bytes_new_take(g_realloc(packed, stream.total_out), stream.total_out);
}

static GBytes *gzip_once(GBytes *plain)
{
    static GMutex lock;
    static GHashTable *by_address;

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!by_address)
        by_address = g_hash_table_new(NULL, NULL);

    void *address = (void *)g_bytes_get_data(plain, NULL);
    if (!g_hash_table_contains(by_address, address))
        g_hash_table_insert(by_address, address, gzip(plain, Z_BEST_COMPRESSION));
    return g_bytes_ref(g_hash_table_lookup(by_address, address));
}

static bool accepts_gzip(const Request *request)
{
    const char *codings = request_header(request, "Accept-Encoding");

    return codings && g_regex_match_simple("(^|,)\\s*gzip\\s*+(?!;\\s*q=0(\\.0*)?\\s*(,|$))",
                                           codings, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Weak, so that it stands for the plain and the compressed body alike. */
static char *tag_of(GBytes *body)
{
    static const guint8 key[crypto_shorthash_KEYBYTES];
    size_t size = g_bytes_get_size(body);

    guint64 hash;
    crypto_shorthash((guint8 *)&hash, size ? g_bytes_get_data(body, NULL) : key, size, key);
    return g_strdup_printf("W/\"%016" G_GINT64_MODIFIER "x\"", hash);
}

static bool is_known(const Request *request, const char *tag)
{
    const char *known = request_header(request, "If-None-Match");
    return known && (g_str_equal(known, "*") || strstr(known, tag + strlen("W/")));
}

void representation_choose(const Request *request, Reply *reply)
{
    if (reply->status != 200 || !g_str_equal(request->route->method, "GET"))
        return;

    g_autofree char *tag = tag_of(reply->body);
    reply_with(reply, "ETag", tag);
    reply_with(reply, "Cache-Control", "private, no-cache");
    reply_with(reply, "Vary", "Accept-Encoding");

    /* libmicrohttpd sends no body with a 304. */
    if (is_known(request, tag)) {
        reply->status = 304;
        return;
    }
    if (g_bytes_get_size(reply->body) < LEAST_TO_COMPRESS || !accepts_gzip(request))
        return;

    g_autoptr(GBytes) plain = reply->body;
    reply->body = reply->is_static ? gzip_once(plain) : gzip(plain, Z_BEST_SPEED);
    reply_with(reply, "Content-Encoding", "gzip");
}
