/* nameless.c - add up the files that are open but have no name, which no walk of a folder finds. */
#include "worker/sandbox/runner/runner.h"

#include <dirent.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE 512
#define MEMORY_FILE "/memfd:"

typedef struct {
    dev_t device;
    ino_t inode;
} Identity;

static int compare_identities(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Identity));
}

/* Several descriptors may hold one file. */
static bool is_new(void **seen, const struct stat *status)
{
    Identity *identity = malloc(sizeof *identity);
    if (!identity)
        return false;

    *identity = (Identity){ status->st_dev, status->st_ino };
    Identity **kept = tsearch(identity, seen, compare_identities);
    if (kept && *kept == identity)
        return true;
    free(identity);
    return false;
}

static void add_process(const char *process, void **seen, Nameless *total)
{
    char path[300];
    snprintf(path, sizeof path, "/proc/%s/fd", process);
    DIR *descriptors = opendir(path);
    if (!descriptors)
        return;

    int folder = dirfd(descriptors);
    for (struct dirent *entry; folder >= 0 && (entry = readdir(descriptors));) {
        struct stat status;
        if (fstatat(folder, entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode) ||
            status.st_nlink > 0 || !is_new(seen, &status))
            continue;

        char start[sizeof MEMORY_FILE] = "";
        bool is_in_memory = readlinkat(folder, entry->d_name, start, sizeof start - 1) > 0 &&
                            strcmp(start, MEMORY_FILE) == 0;
        *(is_in_memory ? &total->memory : &total->disk) += (uint64_t)status.st_blocks * BLOCK_SIZE;
    }
    closedir(descriptors);
}

Nameless nameless_sum(void)
{
    Nameless total = { 0 };
    DIR *processes = opendir("/proc");
    if (!processes)
        return total;

    void *seen = NULL;
    for (struct dirent *entry; (entry = readdir(processes));)
        if (strtol(entry->d_name, NULL, 10) > 1)
            add_process(entry->d_name, &seen, &total);

    tdestroy(seen, free);
    closedir(processes);
    return total;
}
