#include "cli/deferred.h"

#include <dlfcn.h>

typedef struct {
    const char *library, *name;
    void *address;
} Function;

/* By library, and ending with an empty one. */
extern Function deferred_functions[];

bool deferred_load(GError **error)
{
    void *library = NULL;

    for (Function *function = deferred_functions; function->name; function++) {
        if (!library || !g_str_equal(function->library, function[-1].library))
            library = dlopen(function->library, RTLD_LAZY | RTLD_GLOBAL);
        if (!library || !(function->address = dlsym(library, function->name)))
            return fail(error, ERROR_UNAVAILABLE, "%s", dlerror());
    }
    return true;
}
