/* secrets.h - random secrets, their hashes, and the vault that seals what must be read again.
 *
 * The caller frees what each function returns.
 */
#pragma once

#include "core/error.h"
#include "core/json.h"

/* That many random bytes, in hexadecimal. */
char *secret_random(size_t bytes);

/* Fast, so only for secrets that are too random to guess. */
char *secret_hash(const char *secret);

typedef struct Vault Vault;

/* The key is derived from `secret`. */
Vault *vault_new(const char *secret);
void vault_free(Vault *vault);

char *vault_seal(const Vault *vault, const char *text);

/* NULL if it was sealed with another key, or has been changed. */
char *vault_unseal(const Vault *vault, const char *sealed);

/* The same for a value. `sealed` may be NULL, and so then is the value. */
char *vault_seal_json(const Vault *vault, const json_t *value);
json_t *vault_unseal_json(const Vault *vault, const char *sealed);

/* A keyed hash of both, so that it reveals nothing of a password in them. */
char *vault_fingerprint(const Vault *vault, const char *text, GBytes *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vault, vault_free)
