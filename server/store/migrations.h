/* migrations.h - the scripts of sql/, which the binary embeds. They are numbered from 1. */
#pragma once

#include "server/store/database.h"

int migrations_count(void);

/* A Work that applies those that the database lacks. */
bool migrations_apply(Transaction *transaction, void *unused, GError **error);
