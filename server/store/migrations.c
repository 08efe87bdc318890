#include "server/store/migrations.h"

#include "core/embed.h"
#include "server/store/driver.h"

#include <string.h>

EMBED(migrations, BUILD_FOLDER "/migrations");

static const char *script_after(const char *script)
{
    return script + strlen(script) + 1;
}

static int migrations_count(void)
{
    int count = 0;
    for (const char *script = migrations; *script; script = script_after(script))
        count++;
    return count;
}

void migrations_check_version(Transaction *transaction, int version)
{
    if (version > migrations_count())
        transaction_spoil(
            transaction, ERROR_FAILED, false,
            "a newer tare wrote it (format %d, and this one knows up to %d); upgrade tare", version,
            migrations_count());
}

static bool read_version(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    int *version = data;
    *version = transaction->connection->driver->version(transaction);
    migrations_check_version(transaction, *version);
    return true;
}

static bool apply(Transaction *transaction, void *data, GError **error)
{
    const int *version = data;
    read_version(transaction, data, error);

    int number = 0;
    for (const char *script = migrations; *script; script = script_after(script))
        if (++number > *version)
            transaction->connection->driver->migrate(transaction, script, number);
    return true;
}

bool migrations_apply(Database *database, GError **error)
{
    int version = 0;
    return database_transact(database, TO_READ, read_version, &version, error) &&
           (version == migrations_count() ||
            database_transact(database, TO_WRITE_ALONE, apply, &version, error));
}

bool migrations_check_in_use(Database *database, GError **error)
{
    int version = 0;
    return database_transact(database, TO_READ, read_version, &version, error) &&
           (version > 0 || fail(error, ERROR_NOT_FOUND, "no tare has used it"));
}
