/* postgres_dump.c - copy tare's tables with pg_dump, which reads them as of one moment. */
#include "server/store/postgres.h"

#include "core/text.h"

/* Anyone on the machine can read a command line, so the URL is written anew without its secrets. */
static char *describe_in_public(const char *url)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    GString *words = g_string_new("--dbname=");

    for (const PQconninfoOption *option = options; option->keyword; option++) {
        if (!option->val || *option->dispchar == '*')
            continue;

        g_autoptr(GString) value = g_string_new(option->val);
        g_string_replace(value, "\\", "\\\\", 0);
        g_string_replace(value, "'", "\\'", 0);
        g_string_append_printf(words, "%s='%s' ", option->keyword, value->str);
    }
    PQconninfoFree(options);
    return g_string_free(words, FALSE);
}

/* A dump that names the public schema would fail to create it. */
static char *choose_tables(Transaction *transaction)
{
    return query_text(transaction,
                      SQL("SELECT CASE current_schema() WHEN 'public' THEN '--table=public.*'"
                          " ELSE '--schema=' || quote_ident(current_schema()) END"));
}

void postgres_back_up(Transaction *transaction, const char *url, const char *file)
{
    g_autofree char *tables = choose_tables(transaction), *place = describe_in_public(url);
    if (!tables)
        return;

    const char *password = PQpass(((Postgres *)transaction->connection)->handle);
    g_auto(GStrv) variables = g_environ_setenv(g_get_environ(), "PGPASSWORD", password, TRUE);
    const char *command[] = {
        "pg_dump", "--format=custom", "--no-password", "--file", file, tables, place, NULL
    };

    int status;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_sync(NULL, (char **)command, variables, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                      &complaint, &status, &cause)) {
        transaction_spoil(transaction, ERROR_UNAVAILABLE, false,
                          "a backup needs pg_dump, from postgresql-client: %s", cause->message);
    } else if (!g_spawn_check_wait_status(status, &cause)) {
        g_autofree char *line = g_strstrip(text_one_line(complaint));
        transaction_spoil(transaction, ERROR_FAILED, false, "%s", *line ? line : cause->message);
    }
}
