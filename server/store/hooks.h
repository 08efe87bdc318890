/* hooks.h - the addresses that hear of a project's reports. `url` and `secret` are sealed. */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

/* Returns {id, url, created_at}, as a list has them. */
json_t *store_add_hook(Transaction *transaction, gint64 project_id, const char *url,
                       const char *secret);
json_t *store_list_hooks(Transaction *transaction, gint64 project_id, Page page);
bool store_remove_hook(Transaction *transaction, gint64 project_id, gint64 id);

/* {url, secret}, or NULL. */
json_t *store_read_hook(Transaction *transaction, gint64 id);

/* Puts a message {hook, revision} in the outbox for each hook of the revision's project. */
void store_tell_hooks(Transaction *transaction, gint64 revision_id);
