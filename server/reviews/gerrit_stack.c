/* gerrit_stack.c - whether a change stands on an outsider's, whose code would run with it. */
#include "server/reviews/commands.h"
#include "server/reviews/gerrit.h"

/* `lower` is one of the related changes. What was merged may be a later patch set. */
static bool check_lower(Site *site, const json_t *lower, Review *review, GError **error)
{
    if (dig_is(lower, "status", "MERGED") &&
        json_equal(dig(lower, "_revision_number"), dig(lower, "_current_revision_number")))
        return true;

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

/* Related changes run from the top of the stack down. */
bool gerrit_find_outsider(Site *site, Review *review, GError **error)
{
    const char *rest = site_format(site, "/revisions/%s/related", review->head);
    const json_t *related = site_get(site, gerrit_change_path(site, review->key, rest), error);
    const json_t *changes = dig(related, "changes");

    for (size_t i = json_array_size(changes); i-- > 0 && !review->has_outsider;) {
        if (dig_is(json_array_get(changes, i), "commit/commit", review->head))
            break;
        if (!check_lower(site, json_array_get(changes, i), review, error))
            return false;
    }
    return related || site_forgive(site, 404, error);
}
