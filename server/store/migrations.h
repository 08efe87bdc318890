/* migrations.h - bring a database up to the schema in sql/. */
#pragma once

#include "server/store/database.h"

/* Spoils the transaction if a newer tare wrote the database. */
void migrations_check_version(Transaction *transaction, int version);

bool migrations_apply(Database *database, GError **error);

/* Fails unless it has a format that this tare knows. */
bool migrations_check_in_use(Database *database, GError **error);
