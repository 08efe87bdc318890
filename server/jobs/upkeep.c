#include "server/jobs/upkeep.h"

#include "server/store/queue_upkeep.h"

#define LONGEST_GAP (5 * G_TIME_SPAN_SECOND)
#define MAX_ROUNDS 100

typedef struct {
    Patience patience;
    const Chore *chore; /* One that has something to do, or NULL. */
} Round;

static bool look(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Round *round = data;
    round->chore = NULL;

    for (const Chore *chore = queue_chores; chore->look && !round->chore; chore++) {
        g_autoptr(json_t) rows = chore->look(transaction, round->patience);
        if (json_array_size(rows) > 0)
            round->chore = chore;
    }
    return true;
}

static bool act(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Round *round = data;

    g_autoptr(json_t) rows = round->chore->look(transaction, round->patience);
    for (size_t i = 0; i < json_array_size(rows); i++)
        round->chore->act(transaction, json_array_get(rows, i), round->patience);
    return true;
}

static bool do_chores(Database *database, Patience patience, GError **error)
{
    Round round = { .patience = patience };

    for (int i = 0; i < MAX_ROUNDS && (i == 0 || round.chore); i++)
        if (!database_transact(database, TO_READ, look, &round, error) ||
            (round.chore && !database_transact(database, TO_WRITE, act, &round, error)))
            return false;
    return true;
}

static bool extend(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    queue_extend_leases(transaction, ((Upkeep *)data)->lease_seconds);
    return true;
}

static bool prune(Transaction *transaction, void *unused G_GNUC_UNUSED,
                  GError **error G_GNUC_UNUSED)
{
    queue_forget_old(transaction);
    return true;
}

bool upkeep_run(Upkeep *upkeep, Database *database, GError **error)
{
    gint64 now = g_get_monotonic_time();

    /* While this server could not reach the database, the workers may not have either. */
    if (!upkeep->in_touch_since || now - upkeep->last_round > LONGEST_GAP) {
        if (!database_transact(database, TO_WRITE, extend, upkeep, error))
            return false;
        upkeep->in_touch_since = now = g_get_monotonic_time();
    }
    upkeep->last_round = now;

    if (now >= upkeep->next_pruning) {
        upkeep->next_pruning = now + G_TIME_SPAN_HOUR;
        database_transact(database, TO_CLAIM, prune, NULL, NULL);
    }

    Patience patience = {
        upkeep->label_seconds,
        now - upkeep->in_touch_since >= upkeep->label_seconds * G_TIME_SPAN_SECOND,
    };
    if (do_chores(database, patience, error))
        return true;

    upkeep->in_touch_since = 0;
    return false;
}
