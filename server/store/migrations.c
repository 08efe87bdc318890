#include "server/store/migrations.h"

#include "core/embed.h"
#include "server/store/driver.h"

#include <string.h>

EMBED(migrations, BUILD_FOLDER "/migrations");

static const char *script_after(const char *script)
{
    return script + strlen(script) + 1;
}

int migrations_count(void)
{
    int count = 0;
    for (const char *script = migrations; *script; script = script_after(script))
        count++;
    return count;
}

bool migrations_apply(Transaction *transaction, void *unused G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    int version = driver_version(transaction);

    int number = 0;
    for (const char *script = migrations; *script; script = script_after(script))
        if (++number > version)
            driver_migrate(transaction, script, number);
    return true;
}
