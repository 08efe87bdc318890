/* postgres_wire.c - reach PostgreSQL, wait for its answers, and sort its errors. */
#include "server/store/postgres.h"

#include "core/text.h"

#include <poll.h>

#define SILENCE_SECONDS 30

static void ignore_notice(void *unused G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

Postgres *postgres_connect(const char *url, const char *name, GError **error)
{
    /* The URL overrides those before it. */
    const char *keys[] = { "connect_timeout", "dbname", "application_name", "client_encoding", 0 };
    const char *values[] = { "10", url, name, "UTF8", 0 };

    g_autoptr(Postgres) postgres = g_new0(Postgres, 1);
    postgres->base.driver = &postgres_driver;
    postgres->statements = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    postgres->handle = PQconnectdbParams(keys, values, true);
    PQsetNoticeProcessor(postgres->handle, ignore_notice, NULL);

    if (PQstatus(postgres->handle) == CONNECTION_OK &&
        PQsetnonblocking(postgres->handle, true) == 0 && PQenterPipelineMode(postgres->handle))
        return g_steal_pointer(&postgres);

    g_autofree char *cause = text_one_line(PQerrorMessage(postgres->handle));
    return fail_null(error, ERROR_UNAVAILABLE, "PostgreSQL: %s", g_strstrip(cause));
}

void postgres_disconnect(Postgres *postgres)
{
    PQfinish(postgres->handle);
    g_hash_table_unref(postgres->statements);
    g_free(postgres);
}

static void break_off(Transaction *transaction, const char *cause, bool may_retry)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    postgres->is_broken = true;

    transaction_spoil(transaction, ERROR_UNAVAILABLE, may_retry && !postgres->is_committing,
                      "PostgreSQL %s%s", cause,
                      postgres->is_committing ? ", so the change may or may not be stored" : "");
}

void postgres_note_sent(Transaction *transaction, int is_sent)
{
    if (is_sent)
        ((Postgres *)transaction->connection)->unanswered++;
    else
        break_off(transaction, "closed the connection", true);
}

/* libpq would wait for ever on a server that has frozen. */
static bool await_result(Transaction *transaction)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    int patience = transaction->purpose == TO_WRITE_ALONE ? -1 : SILENCE_SECONDS * 1000;

    while (!postgres->is_broken && PQisBusy(postgres->handle)) {
        int unsent = PQflush(postgres->handle);
        if (unsent >= 0 && !PQisBusy(postgres->handle))
            break;

        struct pollfd socket = { PQsocket(postgres->handle), POLLIN | (unsent ? POLLOUT : 0), 0 };
        if (unsent >= 0 && poll(&socket, 1, patience) == 0)
            break_off(transaction, "has not answered for " G_STRINGIFY(SILENCE_SECONDS) " s",
                      false);
        else if (unsent < 0 || !PQconsumeInput(postgres->handle))
            break_off(transaction, "closed the connection", true);
    }
    return !postgres->is_broken;
}

static bool is_among(const char *code, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(code, *prefixes))
            return true;
    return false;
}

static ErrorKind kind_of(const char *code)
{
    static const char *const passing[] = { "40", "53", "55P03", "57014", NULL };

    if (is_among(code, passing))
        return ERROR_UNAVAILABLE;

    /* A name too long for an index, which SQLite would take. */
    return g_str_equal(code, "54000") ? ERROR_TOO_LARGE : ERROR_FAILED;
}

static void take_error(Transaction *transaction, const PGresult *result)
{
    static const char *const lost[] = { "08", "57P", "25P03", NULL };
    static const char *const conflicts[] = { "40", "23505", NULL };

    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!code || is_among(code, lost)) {
        break_off(transaction, "closed the connection", true);
        return;
    }

    if (g_str_equal(code, "53100"))
        transaction_spoil(transaction, ERROR_UNAVAILABLE, false, "PostgreSQL: " DISK_IS_FULL);

    /* After a failover, this server only reads, and a new connection finds the one that writes. */
    bool is_standby = g_str_equal(code, "25006") && transaction->purpose != TO_READ;
    ((Postgres *)transaction->connection)->is_broken |= is_standby;

    /* A key that was free when the work looked is a conflict too. */
    transaction_spoil(transaction, kind_of(code), is_among(code, conflicts) || is_standby,
                      "PostgreSQL: %s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

/* Reads up to the end of a pipeline, or else of a script. */
static PGresult *read_results(Transaction *transaction, bool is_pipeline)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    g_autoptr(PGresult) last = NULL;

    while (await_result(transaction)) {
        g_autoptr(PGresult) result = PQgetResult(postgres->handle);
        if (result ? PQresultStatus(result) == PGRES_PIPELINE_SYNC : !is_pipeline)
            break;

        if (PQstatus(postgres->handle) != CONNECTION_OK) {
            break_off(transaction, "closed the connection", true);
        } else if (result && PQresultStatus(result) == PGRES_FATAL_ERROR) {
            take_error(transaction, result);
        } else if (result) {
            PQclear(last);
            last = g_steal_pointer(&result);
        }
    }
    postgres->unanswered = 0;
    postgres->unanswered_bytes = 0;
    return transaction->failure ? NULL : g_steal_pointer(&last);
}

PGresult *postgres_settle(Transaction *transaction)
{
    postgres_note_sent(transaction, PQpipelineSync(((Postgres *)transaction->connection)->handle));
    return read_results(transaction, true);
}

void postgres_run_script(Transaction *transaction, const char *script)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    if (postgres->unanswered)
        PQclear(postgres_settle(transaction));
    if (transaction->failure)
        return;

    postgres_note_sent(transaction, PQexitPipelineMode(postgres->handle) &&
                                        PQsendQuery(postgres->handle, script));
    PQclear(read_results(transaction, false));
    postgres_note_sent(transaction, PQenterPipelineMode(postgres->handle));
    postgres->unanswered = 0;
}
