#include "worker/sandbox/launcher.h"

#include "worker/disk/files.h"

#include <fcntl.h>
#include <string.h>

GMappedFile *launcher_map(const Launcher *launcher, const char *path)
{
    g_auto(Descriptor) file = launcher->open(launcher, path);
    return file < 0 ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
}

/* An earlier command may have left a link of that name. */
bool launcher_write_input(const Launcher *launcher, const Launch *launch, GError **error)
{
    if (!launch->input)
        return true;

    g_autofree char *path = g_build_filename(launcher->folder, INPUT_FILE, NULL);
    unlink(path);

    ssize_t size = (ssize_t)strlen(launch->input);
    g_auto(Descriptor) file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return (file >= 0 && fchmod(file, 0644) == 0 && write(file, launch->input, size) == size) ||
           fail_errno(error, "writing %s", path);
}
