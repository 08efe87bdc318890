#include "server/reviews/differential.h"

#include "core/strings.h"
#include "server/reviews/commands.h"
#include "server/reviews/conduit.h"
#include "server/reviews/events.h"

#define MAX_STACK 50

/* A pasted diff has no refs, and is applied to the default branch. */
static const char *find_ref(const json_t *diff, const char *type, const char *key)
{
    size_t index;
    json_t *ref;
    json_array_foreach(dig(diff, "fields/refs"), index, ref)
        if (dig_is(ref, "type", type))
            return json_get_text(ref, key);
    return NULL;
}

bool differential_read_diff(Site *site, const json_t *revision, Review *review, GError **error)
{
    const json_t *diff = conduit_find(site, "differential.diff.search", "phids",
                                      json_text(dig_text(revision, "fields/diffPHID")), error);
    const char *base = find_ref(diff, "base", "identifier"), *onto = find_ref(diff, "onto", "name");

    review->id = json_get_text(revision, "phid");
    review->receiver = event_key(site->strings, "", dig(diff, "id"));
    review->target = onto ? onto : "";
    review->base = base ? base : onto;
    review->author.id = dig_text(diff, "fields/authorPHID");
    return diff && (review->receiver || fail(error, ERROR_UNAVAILABLE, "a diff cannot be seen"));
}

/* A binary file that was never uploaded comes back as an empty one, with no id. */
static bool has_lost_file(const json_t *text)
{
    return json_is_string(text) &&
           g_regex_match_simple("^(?!deleted file).*\\nindex \\w+\\.\\.0{40}\\nGIT binary patch",
                                json_string_value(text), G_REGEX_MULTILINE | REGEX_BYTES, 0);
}

/* `diff` is the review's own, or one below it. */
static const json_t *read_text(Site *site, const char *diff, Review *review, GError **error)
{
    json_t *parameters = json_pack("{s:I}", "diffID", (json_int_t)g_ascii_strtoll(diff, NULL, 10));
    const json_t *text = conduit_call(site, "differential.getrawdiff", parameters, error);

    if (has_lost_file(text))
        review->refusal = site_format(
            site, "diff %s lacks the content of a binary file; upload it with arc", diff);
    return text;
}

/* JSON's null unless the revision depends on exactly one that is still open. */
static const json_t *find_parent(Site *site, const char *phid, GError **error)
{
    const json_t *edges = conduit_list(
        site, "edge.search",
        json_pack("{s:[s?], s:[s]}", "sourcePHIDs", phid, "types", "revision.parent"), error);
    if (json_array_size(edges) != 1)
        return edges ? json_null() : NULL;

    const char *wanted = dig_text(json_array_get(edges, 0), "destinationPHID");
    const json_t *parent =
        conduit_find(site, "differential.revision.search", "phids", json_text(wanted), error);
    return json_is_true(dig(parent, "fields/status/closed")) ? json_null() : parent;
}

static bool read_stack(Site *site, Review *review, GError **error)
{
    json_t *patches = json_array();
    Review lower = *review;
    site_keep_value(site, patches);

    while (json_array_size(patches) < MAX_STACK) {
        const json_t *parent = find_parent(site, lower.id, error), *text;
        if (json_is_null(parent))
            break;

        bool may_write;
        lower = (Review){ 0 };
        if (!parent || !differential_read_diff(site, parent, &lower, error) ||
            !(text = read_text(site, lower.receiver, review, error)) ||
            !person_may_write(site, &lower.author, &may_write, error))
            return false;

        review->has_outsider |= !may_write;
        json_array_insert_new(patches, 0, json_text(json_string_value(text)));
    }

    if (json_array_size(patches) > 0)
        review->stack =
            site_keep_value(site, json_pack("{s:s?, s:O}", "base", lower.base, "patches", patches));
    return true;
}

GBytes *differential_read_patch(Site *site, Review *review, GError **error)
{
    const json_t *text = read_text(site, review->receiver, review, error);
    if (!text || !read_stack(site, review, error))
        return NULL;

    /* The worker refuses what is no patch, so an incomplete one is not weighed if it is rerun. */
    size_t size = review->refusal ? 0 : json_string_length(text);
    return size ? g_bytes_new(json_string_value(text), size) : g_bytes_new_static("\n", 1);
}
