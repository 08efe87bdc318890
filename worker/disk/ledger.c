#include "worker/disk/ledger.h"

#include "worker/disk/files.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static char *path_in(const char *cache)
{
    return g_build_filename(cache, "ledger", NULL);
}

static void write_amount(const char *cache, int flags, guint64 bytes)
{
    g_autofree char *path = path_in(cache);
    g_auto(Descriptor) file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0600);

    /* Inverted, so that the zeros which a crash leaves stand for too much. */
    guint64 stored = ~bytes;
    if (file >= 0 && write(file, &stored, sizeof stored) != sizeof stored)
        unlink(path);
}

void ledger_set(const char *cache, guint64 bytes)
{
    write_amount(cache, O_CREAT | O_TRUNC, bytes);
}

void ledger_add(const char *cache, guint64 bytes)
{
    write_amount(cache, 0, bytes);
}

double ledger_sum(const char *cache)
{
    g_autofree char *path = path_in(cache);
    g_autofree guint64 *stored = NULL;
    gsize size;
    if (!g_file_get_contents(path, (char **)&stored, &size, NULL) || !size || size % sizeof *stored)
        return INFINITY;

    double sum = 0;
    for (size_t i = 0; i < size / sizeof *stored; i++)
        sum += (double)~stored[i];
    return sum;
}
