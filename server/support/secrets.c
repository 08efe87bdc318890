#include "server/support/secrets.h"

#include <sodium.h>
#include <string.h>

#define NONCE_SIZE crypto_secretbox_NONCEBYTES
#define OVERHEAD (NONCE_SIZE + crypto_secretbox_MACBYTES)

struct Vault {
    guint8 sealing_key[crypto_secretbox_KEYBYTES];
    guint8 hashing_key[crypto_generichash_KEYBYTES];
};

static void start_sodium(void)
{
    if (sodium_init() < 0)
        g_error("libsodium cannot start");
}

static char *hexadecimal(const guint8 *bytes, size_t size)
{
    return sodium_bin2hex(g_malloc(2 * size + 1), 2 * size + 1, bytes, size);
}

char *secret_random(size_t bytes)
{
    start_sodium();

    g_autofree guint8 *random = g_malloc(bytes);
    randombytes_buf(random, bytes);
    return hexadecimal(random, bytes);
}

char *secret_hash(const char *secret)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
}

Vault *vault_new(const char *secret)
{
    start_sodium();

    Vault *vault = g_new(Vault, 1);
    crypto_generichash((guint8 *)vault, sizeof *vault, (const guint8 *)secret, strlen(secret), NULL,
                       0);
    return vault;
}

void vault_free(Vault *vault)
{
    sodium_memzero(vault, sizeof *vault);
    g_free(vault);
}

char *vault_seal(const Vault *vault, const char *text)
{
    size_t length = strlen(text);
    g_autofree guint8 *box = g_malloc(OVERHEAD + length);

    randombytes_buf(box, NONCE_SIZE);
    crypto_secretbox_easy(box + NONCE_SIZE, (const guint8 *)text, length, box, vault->sealing_key);
    return g_base64_encode(box, OVERHEAD + length);
}

char *vault_unseal(const Vault *vault, const char *sealed)
{
    size_t size;
    g_autofree guint8 *box = g_base64_decode(sealed, &size);
    if (size < OVERHEAD)
        return NULL;

    g_autofree char *text = g_malloc0(size - OVERHEAD + 1);
    if (crypto_secretbox_open_easy((guint8 *)text, box + NONCE_SIZE, size - NONCE_SIZE, box,
                                   vault->sealing_key) != 0)
        return NULL;
    return g_steal_pointer(&text);
}

char *vault_seal_json(const Vault *vault, const json_t *value)
{
    g_autofree char *text = json_print(value);
    return vault_seal(vault, text);
}

json_t *vault_unseal_json(const Vault *vault, const char *sealed)
{
    g_autofree char *text = sealed ? vault_unseal(vault, sealed) : NULL;
    return text ? json_parse(text, strlen(text), NULL) : NULL;
}

char *vault_fingerprint(const Vault *vault, const char *text, GBytes *bytes)
{
    crypto_generichash_state state;
    guint8 hash[crypto_generichash_BYTES];

    crypto_generichash_init(&state, vault->hashing_key, sizeof vault->hashing_key, sizeof hash);
    crypto_generichash_update(&state, (const guint8 *)text, strlen(text) + 1);
    crypto_generichash_update(&state, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    crypto_generichash_final(&state, hash, sizeof hash);
    return hexadecimal(hash, sizeof hash);
}
