#include "server/reviews/github_app.h"

#include <openssl/pem.h>
#include <sodium.h>
#include <string.h>

#define CLOCK_SLACK 60
#define JWT_SECONDS 480
#define RENEWAL_SECONDS 1800
#define BASE64_URL sodium_base64_VARIANT_URLSAFE_NO_PADDING

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MD_CTX, EVP_MD_CTX_free)

static EVP_PKEY *read_key(const char *pem)
{
    /* Given no pass phrase, OpenSSL would ask for one on the terminal. */
    g_autoptr(BIO) input = BIO_new_mem_buf(pem, -1);
    g_autoptr(EVP_PKEY) key = PEM_read_bio_PrivateKey(input, NULL, NULL, "");
    return key && EVP_PKEY_is_a(key, "RSA") ? g_steal_pointer(&key) : NULL;
}

bool github_app_key_is_valid(const char *pem)
{
    g_autoptr(EVP_PKEY) key = read_key(pem);
    return key;
}

static const char *encode(Site *site, const void *bytes, size_t size)
{
    size_t length = sodium_base64_ENCODED_LEN(size, BASE64_URL);
    return site_keep(site, sodium_bin2base64(g_malloc(length), length, bytes, size, BASE64_URL));
}

static bool authorise_as_app(Site *site, GError **error)
{
    static const char header[] = "{\"alg\":\"RS256\",\"typ\":\"JWT\"}";

    json_int_t now = g_get_real_time() / G_USEC_PER_SEC;
    g_autoptr(json_t) claims = json_pack("{s:I, s:I, s:O}", "iat", now - CLOCK_SLACK, "exp",
                                         now + JWT_SECONDS, "iss", dig(site->settings, "app_id"));
    g_autofree char *text = json_print(claims);
    const char *message = site_format(site, "%s.%s", encode(site, header, strlen(header)),
                                      encode(site, text, strlen(text)));

    g_autoptr(EVP_PKEY) key = read_key(json_get_text(site->secrets, "private_key"));
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    size_t size = key ? EVP_PKEY_get_size(key) : 0;
    g_autofree guint8 *signature = g_malloc(size);
    if (!key || EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) != 1 ||
        EVP_DigestSign(context, signature, &size, (const guint8 *)message, strlen(message)) != 1)
        return fail(error, ERROR_FAILED, "cannot sign with the App's private key");

    site->authorization =
        site_format(site, "Authorization: Bearer %s.%s", message, encode(site, signature, size));
    return true;
}

/* `permissions` may be NULL for all that the installation has. */
static bool make_token(Site *site, const json_t *installation, const char *name,
                       json_t *permissions, GError **error)
{
    const json_t *grant =
        site_call(site, "POST",
                  site_format(site, "/app/installations/%lld/access_tokens",
                              json_get_integer(installation, "id")),
                  json_pack("{s:[s], s:o*}", "repositories", strchr(site->repository, '/') + 1,
                            "permissions", permissions),
                  error);

    json_object_set(site->memory, name, json_object_get(grant, "token"));
    return grant;
}

static bool renew(Site *site, GError **error)
{
    const json_t *app, *installation;
    if (!authorise_as_app(site, error) || !(app = site_get(site, "/app", error)))
        return false;
    if (!(installation = site_get(site, "~/installation", error)))
        return site_forgive(site, 404, error) &&
               fail(error, ERROR_FORBIDDEN, "the App is not installed on %s", site->repository);

    json_object_set(site->memory, "permissions", json_object_get(installation, "permissions"));
    if (!github_app_check_rights(site, error) ||
        !make_token(site, installation, "api_token", NULL, error) ||
        !make_token(site, installation, "git_token", json_pack("{s:s}", "contents", "read"), error))
        return false;

    const char *account = site_format(site, "%s[bot]", json_get_text(app, "slug"));
    json_object_set_new(site->memory, "account", json_string(account));
    json_object_set_new(site->memory, "account_name", json_string(account));
    json_object_set_new(site->memory, "renewed_at",
                        json_integer(g_get_real_time() / G_USEC_PER_SEC));
    return true;
}

bool github_app_sign_in(Site *site, GError **error)
{
    gint64 age = g_get_real_time() / G_USEC_PER_SEC - json_get_integer(site->memory, "renewed_at");

    /* An earlier attempt may have failed because the token was revoked. */
    if ((age > RENEWAL_SECONDS || site->delivery->attempt > 1) && !renew(site, error))
        return false;

    site->authorization =
        site_format(site, "Authorization: Bearer %s", json_get_text(site->memory, "api_token"));
    return true;
}

bool github_app_check_rights(Site *site, GError **error)
{
    const json_t *granted = json_object_get(site->memory, "permissions");
    return (dig_is(granted, "statuses", "write") && dig_is(granted, "pull_requests", "write") &&
            json_get_text(granted, "contents")) ||
           fail(error, ERROR_FORBIDDEN,
                "the App needs to write commit statuses and pull requests, and to read contents");
}
