#include "worker/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/openat2.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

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
static char *run_tool(const char *tool, const char *option, const char *operand, const char *path)
{
    const char *command[] = { tool, option, operand, path, NULL };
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

    g_free(run_tool("chmod", "-R", "u+rwX", path));
    g_free(run_tool("rm", "-rf", "--", path));
}

bool files_replace(const char *path, const char *bytes, size_t size)
{
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, bytes, (gssize)size, flags, 0600, NULL);
}

guint64 files_size(const char *path)
{
    g_autofree char *output = run_tool("du", "-sB1", "--", path);
    return output ? g_ascii_strtoull(output, NULL, 10) : 0;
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

int files_open_within(const char *root, const char *path)
{
    struct open_how how = { .flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK,
                            .resolve = RESOLVE_IN_ROOT };
    g_auto(Descriptor) folder = open(root, O_PATH | O_CLOEXEC);

    /* The kernel asks for another try if any mount changed meanwhile. */
    g_auto(Descriptor) file = -1;
    do
        file = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
    while (file < 0 && errno == EAGAIN);

    struct stat status;
    return file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? g_steal_fd(&file)
                                                                             : -1;
}

GMappedFile *files_map(const char *folder, const char *name)
{
    g_auto(Descriptor) file = files_open_within(folder, name);
    return file < 0 ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
}

bool files_have_same_content(GMappedFile *one, GMappedFile *other)
{
    size_t size = one ? g_mapped_file_get_length(one) : 0;
    return one && other && size == g_mapped_file_get_length(other) &&
           (size == 0 ||
            memcmp(g_mapped_file_get_contents(one), g_mapped_file_get_contents(other), size) == 0);
}

bool files_are_equal(const char *folder, const char *name, const char *other_folder,
                     const char *other_name)
{
    g_autoptr(GMappedFile) one = files_map(folder, name);
    g_autoptr(GMappedFile) other = files_map(other_folder, other_name);
    return files_have_same_content(one, other);
}
