/* gerrit_stack.c - whether a change stands on an outsider's, whose code would run with it.
 *
 * Each commit below it must be a writer's patch set, down to those that the target branch has. A
 * private change is missing from the related ones, so it is neither.
 */
#include "server/reviews/commands.h"
#include "server/reviews/gerrit.h"

static const json_t *find_related(const json_t *related, const char *commit)
{
    size_t index;
    json_t *change;
    json_array_foreach(dig(related, "changes"), index, change)
        if (dig_is(change, "commit/commit", commit))
            return change;
    return NULL;
}

static bool check_landed(Site *site, const char *commit, Review *review, GError **error)
{
    const char *prefix = g_str_has_prefix(review->target, "refs/") ? "" : "refs/heads/";
    const json_t *refs =
        site_get(site,
                 site_format(site, "~/commits:in?commit=%s&ref=%s%s", site_escape(site, commit),
                             prefix, site_escape(site, review->target)),
                 error);

    review->has_outsider = json_array_size(json_object_get(refs, commit)) == 0;
    return refs || site_forgive(site, 404, error);
}

/* What was merged may be a later patch set. */
static bool is_merged(const json_t *lower)
{
    return dig_is(lower, "status", "MERGED") &&
           json_equal(dig(lower, "_revision_number"), dig(lower, "_current_revision_number"));
}

static bool check_uploader(Site *site, const json_t *lower, Review *review, GError **error)
{
    const char *key = site_format(site, "%lld", json_get_integer(lower, "_change_number"));
    const json_t *change = site_get(
        site, gerrit_change_path(site, key, "?o=ALL_REVISIONS&o=DETAILED_ACCOUNTS"), error);
    if (!change && !site_forgive(site, 404, error))
        return false;

    bool may;
    const json_t *patch_set =
        json_object_get(dig(change, "revisions"), dig_text(lower, "commit/commit"));
    Person uploader = gerrit_person_of(site, dig(patch_set, "uploader"));
    Person rebaser = gerrit_person_of(site, dig(patch_set, "real_uploader"));
    if (!person_may_write(site, &uploader, &may, error) ||
        (may && rebaser.id && !person_may_write(site, &rebaser, &may, error)))
        return false;

    review->has_outsider = !may;
    return true;
}

bool gerrit_find_outsider(Site *site, Review *review, GError **error)
{
    const char *rest = site_format(site, "/revisions/%s/related", review->head);
    const json_t *related = site_get(site, gerrit_change_path(site, review->key, rest), error);
    if (!related && !site_forgive(site, 404, error))
        return false;

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(json_t) below = json_copy((json_t *)review->parents);

    for (size_t i = 0; i < json_array_size(below) && !review->has_outsider; i++) {
        const char *commit = json_get_text(json_array_get(below, i), "commit");
        const json_t *lower = commit ? find_related(related, commit) : NULL;
        if (!commit || !g_hash_table_add(seen, (char *)commit) || is_merged(lower))
            continue;

        if (lower ? !check_uploader(site, lower, review, error)
                  : !check_landed(site, commit, review, error))
            return false;
        json_array_extend(below, (json_t *)dig(lower, "commit/parents"));
    }
    return true;
}
