/* world.c - the files in the output folder. No descriptor stays open, so the program sees none. */
#include "worker/translator/world.h"

#include <fcntl.h>
#include <sys/mman.h>

#define STATUS_REFUSED 125

World *world;
char world_folder[PATH_SIZE];

static long open_output(const char *name, int flags)
{
    char path[PATH_SIZE];
    format(path, sizeof path, "%s/%s", world_folder, name);
    return sys(SYS_open, path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
}

void world_open(const char *folder, const Settings *settings)
{
    /* The program may change its directory. */
    char directory[PATH_SIZE] = "";
    if (folder[0] != '/')
        sys(SYS_getcwd, directory, sizeof directory);
    format(world_folder, sizeof world_folder, "%s%s%s", directory, *directory ? "/" : "", folder);

    long file = open_output(SUMMARY_FILE, settings ? O_CREAT | O_TRUNC : 0);
    if (file < 0 || (settings && sys(SYS_ftruncate, file, sizeof *world) < 0))
        refuse("the translator could not write in its output folder");

    long mapped = sys(SYS_mmap, 0, sizeof *world, PROT_READ | PROT_WRITE, MAP_SHARED, file);
    if (is_error(mapped))
        refuse("the translator could not map its summary");
    sys(SYS_madvise, mapped, sizeof *world, MADV_RANDOM);
    sys(SYS_close, file);

    world = (World *)mapped;
    if (settings) {
        world->settings = *settings;
        world->summary.processes_started = 1;
        sys(SYS_close, open_output(PROFILE_FILE, O_CREAT | O_TRUNC));
    }
}

void world_append_profile(const void *entries, size_t size)
{
    u64 offset = atomic_fetch_add(&world->summary.profile_size, size);
    long file = open_output(PROFILE_FILE, 0);

    if (sys(SYS_pwrite64, file, entries, size, offset) != (long)size)
        refuse("a process could not write its profile");
    sys(SYS_close, file);
}

void refuse(const char *reason)
{
    if (!world) {
        char line[256];
        sys(SYS_write, 2, line, format(line, sizeof line, "tare: %s\n", reason));
    } else if (!atomic_exchange(&world->summary.is_refused, true)) {
        format(world->summary.refusal, sizeof world->summary.refusal, "%s", reason);
    }

    for (;;)
        sys(SYS_exit_group, STATUS_REFUSED);
}
