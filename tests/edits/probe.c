/* probe.c - look at files in the ways that the arguments name, and work by what was seen.
 *
 *     probe read a/b list c cd a stat ../link
 *
 * It prints a digest of all that it saw, and its count of instructions follows from that digest.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned long digest;
static int folder = AT_FDCWD;

static unsigned long hash(const char *bytes, long size)
{
    unsigned long sum = size;
    for (long i = 0; i < size; i++)
        sum = sum * 131 + bytes[i];
    return sum;
}

static unsigned long read_file(const char *path)
{
    char bytes[256];
    int file = openat(folder, path, O_RDONLY);
    return file < 0 ? -errno : hash(bytes, read(file, bytes, sizeof bytes));
}

static unsigned long stat_file(const char *path, int flags)
{
    struct stat status;
    if (fstatat(folder, path, &status, flags) != 0)
        return -errno;
    return status.st_mode * 1009 + (S_ISDIR(status.st_mode) ? 0 : status.st_size);
}

/* In a way that the order of the names has no part in. */
static unsigned long list_folder(const char *path)
{
    int listed = openat(folder, path, O_RDONLY | O_DIRECTORY);
    DIR *names = listed < 0 ? NULL : fdopendir(listed);
    unsigned long sum = 0;
    for (struct dirent *entry; names && (entry = readdir(names));)
        sum += hash(entry->d_name, 1) * (entry->d_type + 1);
    return sum;
}

static unsigned long enter(const char *path)
{
    int inner = openat(folder, path, O_PATH | O_DIRECTORY);
    if (inner >= 0)
        folder = inner;
    return inner >= 0;
}

static unsigned long append(const char *path)
{
    return write(openat(folder, path, O_WRONLY | O_APPEND | O_CREAT, 0644), "+", 1);
}

/* An overlay refuses to move some folders, and a plain checkout does not. */
static unsigned long move(const char *path)
{
    struct stat status;
    if (fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
        return 1;
    return renameat(folder, path, folder, "d");
}

static unsigned long look(const char *way, const char *path)
{
    char target[256];

    if (!strcmp(way, "read"))
        return read_file(path);
    if (!strcmp(way, "stat") || !strcmp(way, "lstat"))
        return stat_file(path, *way == 'l' ? AT_SYMLINK_NOFOLLOW : 0);
    if (!strcmp(way, "access"))
        return faccessat(folder, path, X_OK, 0) ? errno : 0;
    if (!strcmp(way, "list"))
        return list_folder(path);
    if (!strcmp(way, "readlink"))
        return hash(target, readlinkat(folder, path, target, sizeof target));
    if (!strcmp(way, "cd"))
        return chdir(path);
    if (!strcmp(way, "at"))
        return enter(path);
    if (!strcmp(way, "append"))
        return append(path);
    if (!strcmp(way, "remove"))
        return unlinkat(folder, path, 0);
    if (!strcmp(way, "move"))
        return move(path);
    return symlinkat(path, folder, "d");
}

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2)
        digest = digest * 1000003 + look(argv[i], argv[i + 1]);

    for (volatile unsigned long turn = 0; turn < 500000 + digest % 127; turn++)
        continue;
    return printf("%016lx\n", digest) < 0;
}
