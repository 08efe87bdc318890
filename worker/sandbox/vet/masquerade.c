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

char *masquerade_search(const char *name)
{
    for (const char *folder = getenv("PATH"), *end; folder && *folder; folder = end + (*end != 0)) {
        end = strchrnul(folder, ':');
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s/%s", (int)(end - folder), folder,
                 end > folder ? "" : ".", name);
        if (access(path, X_OK) == 0 && !is_ccache(path))
            return strdup(path);
    }
    return NULL;
}

char *masquerade_resolve(char *compiler)
{
    return is_ccache(compiler) ? masquerade_search(basename(compiler)) : compiler;
}
