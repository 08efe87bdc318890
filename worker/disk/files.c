#include "worker/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/openat2.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#define COMPARED_AT_ONCE 65536

bool files_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 || fail_errno(error, "making %s", path);
}

static bool write_setting(const char *path, const char *text)
{
    g_auto(Descriptor) file = open(path, O_WRONLY);
    return write(file, text, strlen(text)) > 0;
}

/* In a user namespace of its own, a process may enter all of its user's folders, whatever their
 * modes. `maps` has the lines for the user and the group. */
static void become_root_of_own_files(void *maps)
{
    char **lines = maps;
    if (unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
        write_setting("/proc/self/uid_map", lines[0]))
        write_setting("/proc/self/gid_map", lines[1]);
}

/* Coreutils walk folders that are deeper than a path may be long. */
static char *run_tool(const char *const *command)
{
    g_autofree char *user = g_strdup_printf("0 %u 1", geteuid());
    g_autofree char *group = g_strdup_printf("0 %u 1", getegid());

    char *output = NULL;
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                 geteuid() == 0 ? NULL : become_root_of_own_files, (char *[]){ user, group },
                 &output, NULL, NULL, NULL);
    return output;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void files_remove(const char *path)
{
    if (nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return;

    g_free(run_tool((const char *[]){ "chmod", "-R", "u+rwX", path, NULL }));
    g_free(run_tool((const char *[]){ "rm", "-rf", "--", path, NULL }));
}

bool files_replace(const char *path, const char *bytes, size_t size)
{
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, bytes, (gssize)size, flags, 0600, NULL);
}

static guint64 add_up(const char *path, const char *unit)
{
    g_autofree char *output = run_tool((const char *[]){ "du", "-s", unit, "--", path, NULL });
    return output ? g_ascii_strtoull(output, NULL, 10) : 0;
}

guint64 files_size(const char *path)
{
    return add_up(path, "-B1");
}

guint64 files_count(const char *path)
{
    return add_up(path, "--inodes");
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

void files_walk(const char *root, bool (*visit)(const FTSENT *entry, void *data), void *data)
{
    char *roots[] = { (char *)root, NULL };
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return;

    for (FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_DP && entry->fts_info != FTS_NS && !visit(entry, data))
            fts_set(walk, entry, FTS_SKIP);
    fts_close(walk);
}

bool files_is_within(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static int open_within(const char *root, const char *path, int flags)
{
    struct open_how how = { .flags = flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
    g_auto(Descriptor) folder = open(root, O_PATH | O_CLOEXEC);

    /* The kernel asks for another try if any mount changed meanwhile. */
    int file;
    do
        file = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
    while (file < 0 && errno == EAGAIN);
    return file;
}

bool files_exist_within(const char *root, const char *path)
{
    g_auto(Descriptor) name = open_within(root, path, O_PATH | O_NOFOLLOW);
    return name >= 0;
}

static bool is_regular(int file)
{
    struct stat status;
    return file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
}

/* Even to open a pipe or a device does something, so its name is looked at first. */
int files_open_within(const char *root, const char *path)
{
    g_auto(Descriptor) name = open_within(root, path, O_PATH);
    g_auto(Descriptor) file =
        is_regular(name) ? open_within(root, path, O_RDONLY | O_NONBLOCK) : -1;
    return is_regular(file) ? g_steal_fd(&file) : -1;
}

GMappedFile *files_map(const char *folder, const char *name)
{
    g_auto(Descriptor) file = files_open_within(folder, name);
    return file < 0 ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
}

static off_t next_data(int file, off_t at, off_t size)
{
    off_t next = lseek(file, at, SEEK_DATA);
    return next >= 0 ? next : errno == ENXIO ? size : at;
}

/* Holes are skipped: they cost a build nothing, and may be terabytes long. */
bool files_have_same_content(int one, int other)
{
    off_t size = lseek(one, 0, SEEK_END);
    if (size < 0 || size != lseek(other, 0, SEEK_END))
        return false;

    char piece[COMPARED_AT_ONCE], other_piece[COMPARED_AT_ONCE];
    for (off_t at = 0; at < size;) {
        ssize_t length = pread(one, piece, sizeof piece, at);
        if (length <= 0 || pread(other, other_piece, length, at) != length ||
            memcmp(piece, other_piece, length) != 0)
            return false;

        at += length;
        if (at < size && memcmp(piece, piece + 1, length - 1) == 0)
            at = MIN(next_data(one, at, size), next_data(other, at, size));
    }
    return true;
}

bool files_are_equal(const char *folder, const char *name, const char *other_folder,
                     const char *other_name)
{
    g_auto(Descriptor) one = files_open_within(folder, name);
    g_auto(Descriptor) other = files_open_within(other_folder, other_name);
    return files_have_same_content(one, other);
}

/* With GLib's own hash, a build could choose a million names that all collide. */
static guint hash_path(const void *path)
{
    static gsize key;
    if (g_once_init_enter(&key))
        g_once_init_leave(&key, (gsize)g_random_int() << 32 | g_random_int() | 1);

    guint64 hash = key;
    for (const guchar *at = path; *at; at++) {
        hash = (hash ^ *at) * key;
        hash ^= hash >> 29;
    }
    return (guint)hash;
}

GHashTable *files_new_table(void)
{
    return g_hash_table_new_full(hash_path, g_str_equal, g_free, NULL);
}
