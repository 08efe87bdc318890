/* package_lock.c - npm's lock file: a flat `packages` from version 2 on, nested `dependencies`
 * before. */
#include "core/manifests/readers.h"

#include <string.h>

#define MODULES "node_modules/"

/* A package that is not from a registry moves with its address, whatever its version says. */
static void add_package(Packages *packages, const char *name, const json_t *package)
{
    const char *version = json_get_text(package, "version");
    const char *address = json_get_text(package, "resolved");

    if (version && address && !strstr(address, "/-/")) {
        g_autofree char *both = g_strdup_printf("%s (%s)", version, address);
        packages_add(packages, name, both);
    } else if (version || address) {
        packages_add(packages, name, version ? version : address);
    }
}

static void read_nested(Packages *packages, const json_t *parent)
{
    const char *name;
    json_t *package;
    json_object_foreach(json_object_get(parent, "dependencies"), name, package) {
        add_package(packages, name, package);
        read_nested(packages, package);
    }
}

bool read_package_lock(const char *text, Packages *packages, GError **error)
{
    g_autoptr(json_t) lock = json_parse(text, strlen(text), error);
    if (!lock)
        return false;

    json_t *flat = json_object_get(lock, "packages"), *package;
    const char *path;
    json_object_foreach(flat, path, package) {
        const char *last = g_strrstr(path, MODULES);
        if (last)
            add_package(packages, last + strlen(MODULES), package);
    }

    if (!flat)
        read_nested(packages, lock);
    return true;
}
