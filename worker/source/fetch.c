#include "worker/source/fetch.h"

#include "worker/source/connection.h"

#include <string.h>

static bool is_among(const char *name, const char *const *refs)
{
    for (const char *const *ref = refs; *ref; ref++) {
        bool is_start = g_str_has_suffix(*ref, "*");
        if (is_start ? strncmp(name, *ref, strlen(*ref) - 1) == 0 : g_str_equal(name, *ref))
            return true;
    }
    return false;
}

/* The list also holds HEAD, and what each tag points to, as "refs/tags/v1^{}". */
static bool is_ref(const git_remote_head *head)
{
    return is_valid_ref(head->name) && g_str_has_prefix(head->name, "refs/");
}

static char *find_ref_of_commit(Connection *connection, const char *digits)
{
    size_t count;
    const git_remote_head **heads = connection_refs(connection, &count);
    for (size_t i = 0; i < count; i++)
        if (is_ref(heads[i]) && id_starts_with(&heads[i]->oid, digits))
            return g_strdup(heads[i]->name);
    return NULL;
}

/* The remote's refs among `refs`, from name to id. */
static GHashTable *list_wanted(Connection *connection, const char *const *refs, char **remote_head)
{
    GHashTable *wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    size_t count;
    const git_remote_head **heads = connection_refs(connection, &count);

    for (size_t i = 0; i < count; i++) {
        const git_remote_head *head = heads[i];
        if (g_str_equal(head->name, "HEAD") && !*remote_head)
            *remote_head = g_strdup(head->symref_target);
        if (is_among(head->name, refs) && is_ref(head))
            g_hash_table_insert(wanted, g_strdup(head->name),
                                g_memdup2(&head->oid, sizeof(git_oid)));
    }
    return wanted;
}

static bool lacks_objects(Source *source, GHashTable *wanted)
{
    GHashTableIter each;
    void *id;
    g_hash_table_iter_init(&each, wanted);
    while (g_hash_table_iter_next(&each, NULL, &id))
        if (!git_odb_exists(source->objects, id))
            return true;
    return false;
}

typedef struct {
    const char *const *refs;
    GHashTable *wanted;
} Pruning;

/* Removes a ref that is gone, and takes one that is in place off the wanted ones. */
static int prune_ref(git_reference *given, void *data)
{
    const Pruning *pruning = data;
    g_autoptr(git_reference) ref = given;
    const char *name = git_reference_name(ref);
    const git_oid *present = git_reference_target(ref);
    const git_oid *wanted = g_hash_table_lookup(pruning->wanted, name);

    if (!wanted)
        return is_among(name, pruning->refs) ? git_reference_remove(git_reference_owner(ref), name)
                                             : 0;
    if (present && git_oid_equal(present, wanted))
        g_hash_table_remove(pruning->wanted, name);
    return 0;
}

static bool prune_refs(Source *source, const char *const *refs, GHashTable *wanted, GError **error)
{
    return git_reference_foreach(source->repository, prune_ref, &(Pruning){ refs, wanted }) == 0 ||
           source_fail(source, "pruning the mirror's refs", error);
}

static bool move_refs(Source *source, GHashTable *wanted, GError **error)
{
    GHashTableIter each;
    void *name, *id;
    g_hash_table_iter_init(&each, wanted);

    while (g_hash_table_iter_next(&each, &name, &id)) {
        g_autoptr(git_reference) ref = NULL;
        if (git_reference_create(&ref, source->repository, name, id, true, NULL) < 0)
            return source_fail(source, "moving a ref of the mirror", error);
    }
    return true;
}

bool fetch_refs(Source *source, Fetch *fetch, GError **error)
{
    g_autoptr(Connection) connection = connection_open(source, error);
    if (!connection)
        return false;

    g_autofree char *tip = fetch->commit ? find_ref_of_commit(connection, fetch->commit) : NULL;
    const char *const only_tip[] = { tip, NULL };
    const char *const *refs = tip ? only_tip : fetch->refs;
    g_autoptr(GHashTable) wanted = list_wanted(connection, refs, &fetch->remote_head);

    if (lacks_objects(source, wanted) && !connection_download(connection, refs, error))
        return false;

    /* Pruning comes first, since the branch "fix" may have given way to "fix/lexer". */
    return prune_refs(source, refs, wanted, error) && move_refs(source, wanted, error);
}
