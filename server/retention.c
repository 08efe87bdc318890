#include "server/retention.h"

#include "core/moment.h"
#include "core/verdict/verdict.h"
#include "server/store/expiry.h"
#include "server/store/revisions.h"

#define SWEEP_TIME (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    gint64 ended_before, id;
    GBytes *stored;
    json_t *report;
} Expiry;

static void expiry_clear(Expiry *expiry)
{
    g_clear_pointer(&expiry->stored, g_bytes_unref);
    json_decref(expiry->report);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Expiry, expiry_clear)

static void strip(json_t *report, int days)
{
    static const char *const profiles[] = { "calls", "diff", "cpus" };
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++)
        json_array_clear(json_object_get(report, profiles[i]));

    size_t index;
    json_t *item;
    json_array_foreach(json_object_get(report, "loops"), index, item) {
        json_object_del(json_object_get(item, "base"), "instructions");
        json_object_del(json_object_get(item, "head"), "instructions");
    }
    json_array_foreach(json_object_get(report, "failures"), index, item)
        json_object_set_new(item, "log", json_null());

    json_set_text(report, "expired_at", moment_format(g_get_real_time()));
    json_open_member(report, "notes", json_array);
    report_add_note(report, "logs and profiles expired after %d %s; the numbers are as measured",
                    days, days == 1 ? "day" : "days");
}

static bool find(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Expiry *expiry = data;

    g_clear_pointer(&expiry->stored, g_bytes_unref);
    expiry->id = store_find_revision_to_expire(transaction, expiry->ended_before);
    expiry->stored = expiry->id ? store_read_report(transaction, expiry->id) : NULL;
    return true;
}

static bool expire(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Expiry *expiry = data;
    store_expire_revision(transaction, expiry->id, expiry->report);
    return true;
}

/* A large report is parsed between the two transactions, where it holds up no writer. */
static bool expire_one(Database *database, int days, GError **error)
{
    g_auto(Expiry) expiry = { .ended_before = g_get_real_time() - days * G_TIME_SPAN_DAY };
    if (!database_transact(database, TO_READ, find, &expiry, error) || !expiry.id)
        return false;

    if (expiry.stored && (expiry.report = json_parse_bytes(expiry.stored, NULL)))
        strip(expiry.report, days);
    return database_transact(database, TO_WRITE, expire, &expiry, error);
}

void retention_sweep(Database *database, int days)
{
    gint64 deadline = g_get_monotonic_time() + SWEEP_TIME;

    g_autoptr(GError) error = NULL;
    while (expire_one(database, days, &error) && g_get_monotonic_time() < deadline)
        continue;
    if (error)
        g_message("cannot expire old logs and profiles: %s", error->message);
}
