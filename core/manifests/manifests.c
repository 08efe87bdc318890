#include "core/manifests/manifests.h"

#include "core/manifests/readers.h"
#include "core/strings.h"

#include <string.h>

typedef struct {
    const char *file, *kind;
    bool (*read)(const char *text, Packages *packages, GError **error);
} Manifest;

static const Manifest manifests[] = {
    { "Cargo.lock", "cargo", read_cargo_lock },
    { "go.mod", "go", read_go_mod },
    { "package-lock.json", "npm", read_package_lock },
    { "npm-shrinkwrap.json", "npm", read_package_lock },
};

static const Manifest *find_manifest(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < G_N_ELEMENTS(manifests); i++)
        if (g_str_equal(slash ? slash + 1 : path, manifests[i].file))
            return &manifests[i];
    return NULL;
}

bool manifest_is_known(const char *path)
{
    return find_manifest(path) != NULL;
}

void packages_add(Packages *packages, const char *name, const char *version)
{
    json_object_set_new(json_open_member(packages, name, json_object), version, json_true());
}

json_t *manifest_entry_new(const char *kind, const char *file, const char *name, const char *from,
                           const char *to)
{
    const char *change = !from ? "added" : !to ? "removed" : "moved";
    return json_pack("{ss so so ss so so}", "kind", kind, "file", json_text(file), "name",
                     json_text(name), "change", change, "from", json_text(from), "to",
                     json_text(to));
}

static bool read_side(const Manifest *manifest, GBytes *content, Packages *packages, GError **error)
{
    size_t size = content ? g_bytes_get_size(content) : 0;
    if (size == 0)
        return true;

    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(content, NULL), (gssize)size);
    if (!strchr(text, '\n'))
        g_strdelimit(text, "\r", '\n');

    size_t mark = byte_order_mark_length(text, strlen(text));
    return !text[mark] || manifest->read(text + mark, packages, error);
}

static int compare_versions(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* The keys of one object that the other lacks, sorted. Either may be NULL. */
static GPtrArray *list_keys(json_t *object, const json_t *except)
{
    GPtrArray *keys = g_ptr_array_new();
    for (void *each = json_object_iter(object); each; each = json_object_iter_next(object, each))
        if (!json_object_get(except, json_object_iter_key(each)))
            g_ptr_array_add(keys, (char *)json_object_iter_key(each));

    g_ptr_array_sort(keys, compare_versions);
    return keys;
}

json_t *manifest_compare(const char *path, GBytes *base, GBytes *head, GError **error)
{
    const Manifest *manifest = find_manifest(path);
    g_autoptr(json_t) before = json_object(), after = json_object();
    if (!read_side(manifest, base, before, error) || !read_side(manifest, head, after, error))
        return NULL;

    g_autoptr(json_t) both = json_copy(before);
    json_object_update(both, after);
    g_autoptr(GPtrArray) names = list_keys(both, NULL);

    json_t *entries = json_array();
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        json_t *old = json_object_get(before, name), *new = json_object_get(after, name);
        g_autoptr(GPtrArray) lost = list_keys(old, new), gained = list_keys(new, old);

        for (guint j = 0; j < MAX(lost->len, gained->len); j++)
            json_array_append_new(entries,
                                  manifest_entry_new(manifest->kind, path, name,
                                                     j < lost->len ? lost->pdata[j] : NULL,
                                                     j < gained->len ? gained->pdata[j] : NULL));
    }
    return entries;
}
