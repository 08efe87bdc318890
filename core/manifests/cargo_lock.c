/* cargo_lock.c - Cargo writes this file itself, one key to a line, so it needs no TOML parser. */
#include "core/manifests/readers.h"

#include <string.h>

#define CRATES_IO "registry+https://github.com/rust-lang/crates.io-index"

typedef struct {
    const char *name, *version, *source;
} Crate;

/* Of `key = "value"`. Cuts the line at the value's end. */
static const char *value_of(char *line, const char *key)
{
    if (!g_str_has_prefix(line, key))
        return NULL;

    char *quote = line + strlen(key) + strspn(line + strlen(key), " \t=");
    char *end = *quote == '"' ? strchr(quote + 1, '"') : NULL;
    if (!end)
        return NULL;

    *end = '\0';
    return quote + 1;
}

/* A crate from git moves with its commit, whatever its version says. */
static void add_crate(Packages *packages, const Crate *crate)
{
    if (!crate->name || !crate->version)
        return;

    bool is_usual = !crate->source || g_str_equal(crate->source, CRATES_IO);
    g_autofree char *version = is_usual ? g_strdup(crate->version)
                                        : g_strdup_printf("%s (%s)", crate->version, crate->source);
    packages_add(packages, crate->name, version);
}

bool read_cargo_lock(const char *text, Packages *packages, GError **error)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    Crate crate = { 0 };
    bool is_in_package = false;

    for (GStrv each = lines; *each; each++) {
        char *line = g_strstrip(*each);
        if (g_str_has_prefix(line, "<<<<<<<"))
            return fail(error, ERROR_INVALID, "line %td marks a merge conflict", each - lines + 1);

        if (*line == '[') {
            add_crate(packages, &crate);
            crate = (Crate){ 0 };
            is_in_package = g_str_equal(line, "[[package]]");
        } else if (is_in_package) {
            crate.name = crate.name ? crate.name : value_of(line, "name");
            crate.version = crate.version ? crate.version : value_of(line, "version");
            crate.source = crate.source ? crate.source : value_of(line, "source");
        }
    }
    add_crate(packages, &crate);
    return true;
}
