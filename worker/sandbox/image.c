#include "worker/sandbox/image.h"

#include "worker/disk/files.h"

#include <string.h>

static const char *const own_paths[] = {
    "/proc",
    "/sys",
    "/dev",
    "/run",
    "/tmp",
    "/tare",
    "/var/tmp",
    "/etc/passwd",
    "/etc/group",
    "/etc/hosts",
    "/etc/resolv.conf",
    NULL,
};

typedef struct {
    size_t root_length;
    const char *const *mounts;
    GStrvBuilder *paths;
} Listing;

static bool holds_any(const char *folder, const char *const *paths)
{
    while (*paths && !files_is_within(*paths, folder))
        paths++;
    return *paths != NULL;
}

static bool list_entry(const FTSENT *entry, void *data)
{
    const Listing *listing = data;
    const char *path = entry->fts_path + listing->root_length;
    if (g_strv_contains(own_paths, path) || g_strv_contains(listing->mounts, path))
        return false;
    if (entry->fts_info == FTS_D &&
        (holds_any(path, own_paths) || holds_any(path, listing->mounts)))
        return true;

    g_strv_builder_add(listing->paths, path);
    return false;
}

GStrv image_list_paths(const char *root, GStrv mounts)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    files_walk(root, list_entry, &(Listing){ strlen(root), (const char *const *)mounts, paths });
    return g_strv_builder_end(paths);
}

bool image_shows(const char *path)
{
    for (const char *const *own = own_paths; *own; own++)
        if (files_is_within(path, *own))
            return false;
    return true;
}
