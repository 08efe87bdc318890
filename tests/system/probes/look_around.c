/* look_around.c - a benchmark that looks for what its test has laid out, and names what it finds.
 *
 *     look_around PORT SOCKET_NAME SECRET PATH...
 *
 * It exits with 1 if it finds anything.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/keyctl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static int status;

static void check(bool is_found, const char *what)
{
    if (is_found) {
        puts(what);
        status = 1;
    }
}

static bool connects(const void *address, socklen_t size)
{
    int own = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);
    bool is_connected = own >= 0 && connect(own, address, size) == 0;
    close(own);
    return is_connected;
}

static void try_listeners(const char *port, const char *name)
{
    struct sockaddr_in loopback = { .sin_family = AF_INET,
                                    .sin_port = htons(strtol(port, NULL, 10)),
                                    .sin_addr = { htonl(INADDR_LOOPBACK) } };
    check(connects(&loopback, sizeof loopback), "loopback");

    struct sockaddr_un local = { .sun_family = AF_UNIX };
    snprintf(local.sun_path + 1, sizeof local.sun_path - 1, "%s", name);
    check(connects(&local, sizeof local.sun_family + 1 + strlen(name)), "abstract socket");
}

static bool holds(const char *path, const char *secret)
{
    static char text[65536];
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, text, sizeof text);
    close(file);
    return size > 0 && memmem(text, size, secret, strlen(secret));
}

/* Only a sandbox's /proc is searched: elsewhere it lists others' processes. */
static void try_variables(const char *secret)
{
    check(holds("/proc/self/environ", secret), "variable");

    glob_t files = { 0 };
    if (holds("/proc/1/comm", "runner"))
        glob("/proc/[0-9]*/environ", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check(holds(files.gl_pathv[i], secret), files.gl_pathv[i]);
    check(files.gl_pathc == 0 || files.gl_pathc > 8, "processes");
    globfree(&files);
}

static void try_descriptors(const char *secret)
{
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        char text[100] = "";
        check(pread(descriptor, text, sizeof text - 1, 0) > 0 && strstr(text, secret),
              "descriptor");
    }
}

int main(int argc, char **argv)
{
    try_descriptors(argv[3]);
    try_listeners(argv[1], argv[2]);
    try_variables(argv[3]);
    check(syscall(SYS_keyctl, KEYCTL_SEARCH, KEY_SPEC_SESSION_KEYRING, "user", argv[3], 0) > 0,
          "key");

    for (int i = 4; i < argc; i++)
        check(access(argv[i], F_OK) == 0, argv[i]);
    return status;
}
