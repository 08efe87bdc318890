#include "worker/disk/seal.h"

#include <ftw.h>
#include <string.h>

#define CHECKSUM G_CHECKSUM_MD5
#define CHECKSUM_LENGTH 32

/* nftw is twice as quick as fts here, but passes no data to its visitor. */
static _Thread_local guint64 sum;

static guint64 mix(guint64 hash, guint64 value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 32);
}

/* Nobody can write, rename or remove a file without moving its own or its folder's ctime. */
static int add_to_sum(const char *path G_GNUC_UNUSED, const struct stat *status, int kind,
                      struct FTW *place)
{
    if (kind != FTW_NS && place->level > (S_ISDIR(status->st_mode) ? 0 : 1))
        sum += mix(mix(mix(1, status->st_size), status->st_ctim.tv_sec), status->st_ctim.tv_nsec);
    return 0;
}

char *seal_of_folders(const char *root)
{
    sum = 0;
    nftw(root, add_to_sum, 32, FTW_PHYS);
    return g_strdup_printf("%" G_GUINT64_FORMAT, sum);
}

char *seal_until_reboot(const char *root)
{
    g_autofree char *boot = NULL, *seal = seal_of_folders(root);
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    return g_strjoin(" ", seal, boot, NULL);
}

bool seal_write_file(const char *path, const void *bytes, size_t size, GError **error)
{
    g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, bytes, size);
    g_autoptr(GString) whole = g_string_new_len(bytes, (gssize)size);
    g_string_append(whole, checksum);

    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, whole->str, (gssize)whole->len, flags, 0600, error);
}

GBytes *seal_read_file(const char *path)
{
    g_autofree char *whole = NULL;
    gsize size;
    if (!g_file_get_contents(path, &whole, &size, NULL) || size < CHECKSUM_LENGTH)
        return NULL;

    size -= CHECKSUM_LENGTH;
    g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, (guchar *)whole, size);
    return g_str_equal(checksum, whole + size) ? g_bytes_new_take(g_steal_pointer(&whole), size)
                                               : NULL;
}

char *seal_read_text(const char *path)
{
    g_autoptr(GBytes) bytes = seal_read_file(path);
    if (!bytes)
        return NULL;

    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    return g_strndup(size ? text : "", size);
}
