#include "server/data.h"

#include "server/store/settings.h"

#include <string.h>

#define KEY_VARIABLE "TARE_SECRET_KEY"
#define MIN_KEY_LENGTH 16

/* The setting that holds a word sealed with the right key. */
#define KEY_CHECK "key_check"

void data_options_clear(DataOptions *options)
{
    g_free(options->folder);
    g_free(options->database);
}

void data_options_add(DataOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        { "data", 0, 0, G_OPTION_ARG_FILENAME, &options->folder,
          "The server's folder (default: $XDG_DATA_HOME/tare)", "DIR" },
        { "database", 0, 0, G_OPTION_ARG_FILENAME, &options->database,
          "postgresql://... or a SQLite file (default: $" DATABASE_VARIABLE ", else tare.db there)",
          "URL" },
        { 0 },
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

char *data_find_folder(const DataOptions *options)
{
    return options->folder ? g_canonicalize_filename(options->folder, NULL)
                           : g_build_filename(g_get_user_data_dir(), "tare", NULL);
}

char *data_make_folder(const DataOptions *options, GError **error)
{
    if (options->folder && !*options->folder)
        return fail_null(error, ERROR_INVALID, "--data is empty");

    g_autofree char *folder = data_find_folder(options);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        return g_steal_pointer(&folder);

    error_set_errno(error, "cannot create %s", folder);
    return NULL;
}

/* Unlike an argument, a variable keeps its password from the machine's other users. */
static const char *named_database(const DataOptions *options)
{
    return options->database ? options->database : g_getenv(DATABASE_VARIABLE);
}

Database *data_open_database(const DataOptions *options, GError **error)
{
    const char *url = named_database(options);
    if (url && !options->folder)
        return database_open(url, error);

    g_autofree char *folder = data_make_folder(options, error);
    if (!folder)
        return NULL;

    g_autofree char *standard = g_build_filename(folder, DATABASE_FILE, NULL);
    return database_open(url ? url : standard, error);
}

Database *data_find_database(const DataOptions *options, GError **error)
{
    const char *url = named_database(options);
    g_autofree char *folder = data_find_folder(options);
    g_autofree char *standard = g_build_filename(folder, DATABASE_FILE, NULL);
    return database_open_as_it_is(url ? url : standard, error);
}

static char *read_key_file(const char *path, bool may_create, GError **error)
{
    char *key = NULL;

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_file_get_contents(path, &key, NULL, error) ? key : NULL;
    if (!may_create)
        return fail_null(error, ERROR_INVALID,
                         "the database's secret key is missing; restore %s, copy it from the"
                         " server that first used the database, or set " KEY_VARIABLE,
                         path);

    key = secret_random(32);
    if (!g_file_set_contents_full(path, key, -1,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0600, error))
        g_clear_pointer(&key, g_free);
    return key;
}

typedef struct {
    const char *folder;
    bool may_make_key;
    char *key;
    Vault *vault;
} Unlocking;

static void unlocking_clear(Unlocking *unlocking)
{
    g_clear_pointer(&unlocking->key, g_free);
    g_clear_pointer(&unlocking->vault, vault_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unlocking, unlocking_clear)

static bool unlock(Transaction *transaction, void *data, GError **error)
{
    Unlocking *unlocking = data;
    g_autofree char *check = store_read_setting(transaction, KEY_CHECK);
    if (!check && !unlocking->may_make_key)
        return fail(error, ERROR_NOT_FOUND, "no server has started on this database yet");

    g_autofree char *file = g_build_filename(unlocking->folder, KEY_FILE, NULL);
    const char *variable = g_getenv(KEY_VARIABLE), *origin = variable ? KEY_VARIABLE : file;
    unlocking_clear(unlocking);
    unlocking->key = variable ? g_strdup(variable) : read_key_file(file, !check, error);
    if (!unlocking->key)
        return false;
    if (strlen(g_strstrip(unlocking->key)) < MIN_KEY_LENGTH)
        return fail(error, ERROR_INVALID, "the secret key in %s is shorter than %d characters",
                    origin, MIN_KEY_LENGTH);

    unlocking->vault = vault_new(unlocking->key);
    if (!check) {
        check = vault_seal(unlocking->vault, "tare");
        store_write_setting(transaction, KEY_CHECK, check);
    }

    g_autofree char *word = vault_unseal(unlocking->vault, check);
    return word ||
           fail(error, ERROR_INVALID, "the secret key in %s is not this database's", origin);
}

Vault *data_open_vault(const char *folder, Database *database, GError **error)
{
    g_auto(Unlocking) unlocking = { .folder = folder, .may_make_key = true };
    return database_transact(database, TO_WRITE_ALONE, unlock, &unlocking, error)
               ? g_steal_pointer(&unlocking.vault)
               : NULL;
}

char *data_read_key(const DataOptions *options, Database *database, GError **error)
{
    g_autofree char *folder = data_find_folder(options);
    g_auto(Unlocking) unlocking = { .folder = folder };
    return database_transact(database, TO_READ, unlock, &unlocking, error)
               ? g_steal_pointer(&unlocking.key)
               : NULL;
}
