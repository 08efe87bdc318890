#include "worker/source/address.h"

#include "core/strings.h"
#include "worker/disk/files.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LENGTH 2048

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

AddressKind address_kind(const char *address)
{
    if (matches("^(https?|git)://", address))
        return ADDRESS_OPEN;
    return matches("^(/|file://)", address) ? ADDRESS_LOCAL : ADDRESS_SSH;
}

/* Of "https://host:port", or of "user@host:". */
static size_t origin_length(const char *address)
{
    const char *slashes = strstr(address, "://");
    if (*address == '/')
        return 0;
    if (slashes && slashes == strchr(address, ':'))
        return slashes + 3 - address + strcspn(slashes + 3, "/");
    return strcspn(address, ":") + (strchr(address, ':') != NULL);
}

bool address_shares_origin(const char *address, const char *other)
{
    size_t length = origin_length(address);
    return length == origin_length(other) && g_ascii_strncasecmp(address, other, length) == 0;
}

bool address_is_under(const char *address, const char *prefix)
{
    if (!*prefix || !g_str_has_prefix(address, prefix) || !address_shares_origin(address, prefix))
        return false;

    const char *rest = address + strlen(prefix);
    return !*rest || *rest == '/' || strchr("/:", rest[-1]) || g_str_equal(rest, ".git");
}

/* Follows symlinks, where the path exists. A work tree stands for its .git too. */
static char *real_path(const char *address)
{
    g_autofree char *path =
        *address == '/' ? g_strdup(address) : g_filename_from_uri(address, NULL, NULL);
    char *real = path ? realpath(path, NULL) : NULL;
    if (real && g_str_has_suffix(real, "/.git"))
        string_replace(&real, g_path_get_dirname(real));
    return real ? real : g_steal_pointer(&path);
}

bool address_is_beside(const char *address, const char *other)
{
    if (address_kind(address) != ADDRESS_LOCAL || address_kind(other) != ADDRESS_LOCAL)
        return false;

    g_autofree char *path = real_path(address), *others = real_path(other);
    g_autofree char *folder = others ? g_path_get_dirname(others) : NULL;

    /* Beside /app stands the whole machine. */
    return path && folder && files_is_within(path, g_str_equal(folder, "/") ? others : folder);
}

bool address_is_within(const char *address, const char *other)
{
    g_autofree char *path = real_path(address), *others = real_path(other);
    return path && others && files_is_within(path, others);
}

static char *follow(const char *parent, const char *relative)
{
    size_t origin = origin_length(parent);
    g_autoptr(GString) address = g_string_new(parent);
    while (address->len > origin && address->str[address->len - 1] == '/')
        g_string_truncate(address, address->len - 1);

    for (; matches("^\\.\\.?/", relative); relative = strchr(relative, '/') + 1) {
        if (relative[1] != '.')
            continue;
        if (address->len == origin)
            return NULL;

        const char *slash = strrchr(address->str + origin, '/');
        g_string_truncate(address, slash ? (size_t)(slash - address->str) : origin);
    }
    return g_strconcat(address->str, g_str_has_suffix(address->str, ":") ? "" : "/", relative,
                       NULL);
}

/* Authors write git@host:path for their own keys; whoever has the parent over https has none. */
static char *prefer_https(const char *parent, const char *address)
{
    g_autoptr(GRegex) ssh = g_regex_new("^(?:git@([^:/]+):/?|ssh://git@([^:/]+)/)", 0, 0, NULL);
    g_autofree char *https = g_regex_replace(ssh, address, -1, 0, "https://\\1\\2/", 0, NULL);
    return g_strdup(https && address_shares_origin(https, parent) ? https : address);
}

/* The path becomes a quoted word of a command on the host, and libgit2 escapes nothing. */
static bool is_safe_for_ssh(const char *address)
{
    return !matches("['%]|[:@]-|^ssh://-", address);
}

char *address_resolve(const char *parent, const char *given, GError **error)
{
    if (!g_utf8_validate(given, -1, NULL))
        return fail_null(error, ERROR_INVALID, "its url is not UTF-8");
    if (strlen(given) > MAX_LENGTH)
        return fail_null(error, ERROR_INVALID, "its url is longer than %d bytes", MAX_LENGTH);

    g_autofree char *address =
        matches("^\\.\\.?/", given) ? follow(parent, given) : prefer_https(parent, given);
    if (!address)
        return fail_null(error, ERROR_INVALID, "its url leads above its parent's host");

    /* A server would undo these after we had compared the address. */
    if (matches("(?i)[/:]\\.\\.?(/|;|$)|%(2e|2f|5c|25|[01])|[\\\\?#\\x00-\\x1f]", address) ||
        !matches("^(/|(https?|git|ssh|file)://|\\w[\\w.@-]*:(?!//|:))", address) ||
        (address_kind(address) == ADDRESS_SSH && !is_safe_for_ssh(address)))
        return fail_null(error, ERROR_INVALID, "its url is no plain address of a repository");
    return g_steal_pointer(&address);
}
