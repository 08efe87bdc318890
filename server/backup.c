#include "server/backup.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define DUMP_FILE "tare.dump"

static bool sync_path(const char *path, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool is_synced =
        (descriptor >= 0 && fsync(descriptor) == 0) || fail_errno(error, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return is_synced;
}

static bool write_private(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

static bool fill(const char *draft, Database *database, const char *key, GError **error)
{
    const char *name = database_is_remote(database) ? DUMP_FILE : DATABASE_FILE;
    g_autofree char *copy = g_build_filename(draft, name, NULL);
    g_autofree char *key_file = g_build_filename(draft, KEY_FILE, NULL);

    return write_private(key_file, key, error) && write_private(copy, "", error) &&
           database_back_up(database, copy, error) && sync_path(copy, error) &&
           sync_path(draft, error);
}

/* rename replaces an empty folder, and nothing else. */
static bool publish(const char *draft, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    return rename(draft, folder) == 0 ? sync_path(parent, error)
                                      : fail_errno(error, "cannot create %s", folder);
}

static void discard(const char *draft)
{
    g_autoptr(GDir) names = g_dir_open(draft, 0, NULL);
    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(draft, name, NULL);
        unlink(path);
    }
    rmdir(draft);
}

static bool check_free(const char *folder, GError **error)
{
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    bool is_free = names ? !g_dir_read_name(names) : !g_file_test(folder, G_FILE_TEST_EXISTS);
    return is_free ||
           fail(error, ERROR_CONFLICT, "%s exists; name a new folder for each backup", folder);
}

bool backup_make(const DataOptions *data, const char *folder, GError **error)
{
    g_autofree char *target = g_canonicalize_filename(folder, NULL);
    g_autoptr(Database) database =
        check_free(target, error) ? data_find_database(data, error) : NULL;
    g_autofree char *key = database ? data_read_key(data, database, error) : NULL;
    if (!key)
        return false;

    g_autofree char *draft = g_strconcat(target, ".partial-XXXXXX", NULL);
    if (!g_mkdtemp(draft))
        return fail_errno(error, "cannot create %s", target);
    if (fill(draft, database, key, error) && publish(draft, target, error))
        return true;

    discard(draft);
    g_prefix_error(error, "no backup was made: ");
    return false;
}
