#include "worker/sandbox/vet/masquerade.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_ccache(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && strcmp(basename(real), "ccache") == 0;
}

char *masquerade_resolve(char *compiler)
{
    static char found[PATH_MAX];
    if (!is_ccache(compiler))
        return compiler;

    for (const char *folder = getenv("PATH"), *end; folder && *folder; folder = end + (*end != 0)) {
        end = strchrnul(folder, ':');
        snprintf(found, sizeof found, "%.*s/%s", (int)(end - folder), folder, basename(compiler));
        if (access(found, X_OK) == 0 && !is_ccache(found))
            return found;
    }
    return NULL;
}
