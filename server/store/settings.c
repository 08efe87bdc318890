#include "server/store/settings.h"

#include "server/store/query.h"

char *store_read_setting(Transaction *transaction, const char *name)
{
    return query_text(transaction, SQL("SELECT value FROM settings WHERE name = $1", TEXT(name)));
}

void store_write_setting(Transaction *transaction, const char *name, const char *value)
{
    query_run(transaction, SQL("INSERT INTO settings (name, value) VALUES ($1, $2)"
                               " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                               TEXT(name), TEXT(value)));
}
