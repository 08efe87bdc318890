/* throttle.c - an allowance is one number: the time at which it will be whole again.
 *
 * Those stand in tables of a fixed size, so that no crowd of addresses costs memory. Two callers
 * share a place only by chance, since the hash has a secret key.
 */
#include "server/http/throttle.h"

#include "core/protocol.h"
#include "server/http/caller.h"
#include "server/http/routes.h"

#include <sodium.h>
#include <stdatomic.h>

#define PLACES 65536
#define NANOSECONDS 1000000000LL

#define BURST_SECONDS 10
#define TOKEN_FACTOR 20

typedef enum {
    OF_STRANGERS,
    OF_TOKENS,
    OF_SIGN_INS,
    OF_MISTAKES,
    KINDS,
} Kind;

typedef struct {
    Kind kind;
    const char *cause;
    gint64 burst;
    gint64 interval; /* In which one more is earned, in nanoseconds. */
} Rule;

static const Rule sign_ins = { OF_SIGN_INS, "too many sign-ins from this address", 30,
                               2 * NANOSECONDS };
static const Rule mistakes = { OF_MISTAKES, "too many wrong secrets from this address", 100,
                               NANOSECONDS };

struct Throttle {
    atomic_int rate;
    guint8 key[crypto_shorthash_KEYBYTES];
    _Atomic gint64 whole_at[KINDS][PLACES];
};

Throttle *throttle_new(int rate)
{
    Throttle *throttle = g_new0(Throttle, 1);
    throttle->rate = rate;
    randombytes_buf(throttle->key, sizeof throttle->key);
    return throttle;
}

void throttle_set_rate(Throttle *throttle, int rate)
{
    throttle->rate = rate;
}

void throttle_refuse(Request *request, int seconds, const char *cause, GError **error)
{
    request->retry_after = seconds;
    g_set_error(error, HTTP_ERROR, 429, "%s; try again in %d s", cause, seconds);
}

static _Atomic gint64 *find_place(Throttle *throttle, Kind kind, Caller caller, gint64 token_id)
{
    struct {
        struct in6_addr network;
        gint64 token_id;
    } owner = { caller.network, token_id };

    guint64 hash;
    crypto_shorthash((guint8 *)&hash, (const guint8 *)&owner, sizeof owner, throttle->key);
    return &throttle->whole_at[kind][hash % PLACES];
}

static bool take(Request *request, Caller caller, Rule rule, GError **error)
{
    _Atomic gint64 *place = find_place(request->service->throttle, rule.kind, caller,
                                       rule.kind == OF_TOKENS ? request->token.id : 0);
    gint64 now = g_get_monotonic_time() * 1000, before = *place, after;

    do {
        after = MAX(before, now) + rule.interval;
        gint64 wait = after - now - rule.burst * rule.interval;
        if (wait > 0) {
            throttle_refuse(request, (int)((wait - 1) / NANOSECONDS + 1), rule.cause, error);
            return false;
        }
    } while (!atomic_compare_exchange_weak(place, &before, after));
    return true;
}

static Rule rule_for(const Request *request, gint64 rate)
{
    if (g_str_equal(request->method, "POST") &&
        g_str_equal(request->route->pattern, API_PREFIX "/session"))
        return sign_ins;
    if (!request->token.id)
        return (Rule){ OF_STRANGERS, "too many requests without a token from this address",
                       BURST_SECONDS * rate, NANOSECONDS / rate };

    return (Rule){ OF_TOKENS, "too many requests with this token",
                   BURST_SECONDS * rate * TOKEN_FACTOR, NANOSECONDS / (rate * TOKEN_FACTOR) };
}

bool throttle_admit(Request *request, GError **error)
{
    int rate = request->service->throttle->rate;

    /* A fleet shares one token, and a late renewal loses a job. */
    if (request->is_counted || !rate || request->token.role == ROLE_WORKER)
        return true;
    request->is_counted = true;

    /* Behind a proxy that names nobody, all would share this machine's allowance. */
    Caller caller = caller_of(request);
    return caller.is_local || take(request, caller, rule_for(request, rate), error);
}

void throttle_note_refusal(Request *request, GError **refusal)
{
    if (error_kind(*refusal) != ERROR_UNAUTHORIZED || !request->service->throttle->rate)
        return;

    /* Having sent no secret is no guess. */
    if (!(request->route->roles & ROLE_NOBODY) && !request_header(request, "Authorization"))
        return;

    g_autoptr(GError) excess = NULL;
    if (take(request, caller_of(request), mistakes, &excess))
        return;

    g_prefix_error(&excess, "%s; ", (*refusal)->message);
    g_error_free(*refusal);
    *refusal = g_steal_pointer(&excess);
}
