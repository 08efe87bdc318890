/* data.h - the data folder: the default database, the secret key and the built-in workers' cache.
 */
#pragma once

#include "server/store/database.h"
#include "server/support/secrets.h"

#define DATABASE_VARIABLE "TARE_DATABASE"
#define DATABASE_FILE "tare.db"
#define KEY_FILE "secret.key"

/* As the operator typed them. NULL picks the default. */
typedef struct {
    char *folder;
    char *database;
} DataOptions;

void data_options_clear(DataOptions *options);

/* --data and --database, for g_option_context_add_main_entries. */
void data_options_add(DataOptions *options, GOptionContext *context);

/* The folder's absolute path. The second creates it if need be. */
char *data_find_folder(const DataOptions *options);
char *data_make_folder(const DataOptions *options, GError **error);

/* The second leaves the database, and the folder, as they are. */
Database *data_open_database(const DataOptions *options, GError **error);
Database *data_find_database(const DataOptions *options, GError **error);

/* Takes the key from TARE_SECRET_KEY, else from the folder, where the first server makes one.
 * Fails if it is not the key that the database was first served with. */
Vault *data_open_vault(const char *folder, Database *database, GError **error);

/* The same key, but it is never made. */
char *data_read_key(const DataOptions *options, Database *database, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DataOptions, data_options_clear)
