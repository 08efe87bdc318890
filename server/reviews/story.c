#include "server/reviews/story.h"

#include "core/fields.h"
#include "core/hash.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"
#include "server/store/revisions.h"

Story story_read(Transaction *transaction, Site *site, const char *key, gint64 revision_id)
{
    gint64 project_id = site->delivery->project_id;
    const json_t *review = site_keep_value(site, store_read_review(transaction, project_id, key));
    gint64 id = revision_id ? revision_id : json_get_integer(review, "latest_revision");

    return (Story){
        .review = review,
        .thread = site_keep_value(site, store_read_thread(transaction, project_id, key)),
        .revision = site_keep_value(site, store_read_revision(transaction, id)),
        .origin = site_keep_value(site, store_read_origin(transaction, id)),
    };
}

typedef struct {
    Site *site;
    const char *key;
    Story *story;
} StoryReading;

static bool read_story(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const StoryReading *reading = data;
    *reading->story = story_read(transaction, reading->site, reading->key, 0);
    return true;
}

bool story_of_review(Site *site, const char *key, Story *story, GError **error)
{
    return site_transact(site, TO_READ, read_story, &(StoryReading){ site, key, story }, error);
}

static const json_t *read_report(Transaction *transaction, Site *site, gint64 id)
{
    g_autoptr(GBytes) text = store_read_report(transaction, id);
    return text ? site_keep_value(site, json_parse_bytes(text, NULL)) : NULL;
}

typedef struct {
    Site *site;
    Summary *summary;
    bool with_earlier;
} ReportReading;

static bool read_reports(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const ReportReading *reading = data;
    Summary *summary = reading->summary;
    gint64 id = json_get_integer(summary->revision, "id");
    summary->report = read_report(transaction, reading->site, id);

    gint64 earlier = reading->with_earlier ? store_find_previous_report(transaction, id) : 0;
    summary->earlier_report = read_report(transaction, reading->site, earlier);
    summary->earlier_revision =
        site_keep_value(reading->site, store_read_revision(transaction, earlier));
    return true;
}

json_t *story_new_notice(const json_t *review, const char *text)
{
    return json_pack("{s:s, s:O, s:O, s:O}", "text", text, "revision",
                     dig(review, "latest_revision"), "state", dig(review, "latest_state"),
                     "awaits_approval", dig(review, "awaits_approval"));
}

static const char *current_notice(const Story *story)
{
    const char *text = dig_text(story->thread, "notice/text");
    g_autoptr(json_t) current = text ? story_new_notice(story->review, text) : NULL;
    return json_equal(current, dig(story->thread, "notice")) ? text : NULL;
}

bool story_summarise(Site *site, const Story *story, bool with_earlier, Summary *summary,
                     GError **error)
{
    bool is_patch = !json_get_text(story->revision, "requested_head") &&
                    !json_get_text(story->revision, "head");
    *summary = (Summary){
        .revision = story->revision,
        .link = site_format(site, "%s/revisions/%lld", site->delivery->service->url,
                            json_get_integer(story->revision, "id")),
        .commit = is_patch ? NULL : json_get_text(story->origin, "receiver"),
        .landed_with = json_get_text(story->review, "landed_with"),
        .notice = current_notice(story),
    };

    return !dig_is(story->revision, "state", "done") ||
           site_transact(site, TO_READ, read_reports,
                         &(ReportReading){ site, summary, with_earlier }, error);
}

bool story_read_review(Site *site, const char *name, Review *review, GError **error)
{
    if (!site->system->read_review(site, name, review, error))
        return false;

    if (!hash_is_whole(review->landed_commit))
        review->landed_commit = NULL;
    if (!review->url || !g_regex_match_simple("^https?://", review->url, 0, 0))
        review->url = site->url;

    bool has_code =
        site->system->read_patch ? review->receiver != NULL : hash_is_whole(review->head);
    return !review->key || (has_code && review->target) ||
           fail(error, ERROR_UNAVAILABLE, "the review has no head or no target yet");
}

void story_describe(Transaction *transaction, Site *site, const Review *review)
{
    ReviewFacts facts = {
        .title = site_keep(site, field_caption(review->title)),
        .url = review->url,
        .author = site_keep(site, field_caption(review->author.name)),
    };
    store_describe_review(transaction, site->delivery->project_id, review->key, &facts);
}
