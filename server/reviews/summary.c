/* summary.c - post a review's summary comment, and its notes on lines.
 *
 * The thread remembers our `comment`, its `account`, the `digest` of what was last posted, and the
 * lines that are `noted`. Nothing is posted before the review has been searched for it, since a
 * server may have been killed between posting and recording.
 */
#include "core/digest.h"
#include "server/reviews/marks.h"
#include "server/reviews/reviews.h"
#include "server/reviews/story.h"
#include "server/store/review_systems.h"

#define MAX_NOTES_OF_REVIEW 10

typedef struct {
    Site *site;
    Spot spot;
    Story story;
    Summary summary;
    const json_t *changes; /* To the thread. */
    bool wants_notes;
    Review found; /* If it had to be looked up. */
} Posting;

static bool record(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Posting *posting = data;
    gint64 project_id = posting->site->delivery->project_id;

    store_update_thread(transaction, project_id, posting->spot.review, posting->changes);
    if (posting->found.key)
        story_describe(transaction, posting->site, &posting->found);
    if (posting->wants_notes)
        store_message_review_system(transaction, project_id, "notes", posting->spot.review, NULL);
    return true;
}

static bool remember(Posting *posting, json_t *changes, GError **error)
{
    posting->changes = site_keep_value(posting->site, changes);
    return site_transact(posting->site, TO_WRITE, record, posting, error);
}

/* Whether it deserves a new comment, which notifies people. */
static bool is_news(const Posting *posting)
{
    const Summary *summary = &posting->summary;
    bool is_quiet = json_get_flag(posting->site->settings, "quiet");

    if (summary->notice || dig_is(summary->revision, "state", "refused"))
        return true;
    if (json_get_flag(summary->revision, "awaits_approval"))
        return !is_quiet && !dig_is(posting->site->settings, "run_for", "nobody");
    if (!summary->report)
        return summary->landed_with;

    /* Where the last comment cannot be edited, it must not stay the last word. */
    bool has_mended =
        summary->earlier_report && !dig_is(summary->earlier_report, "verdict", "unchanged");
    return !is_quiet || has_mended || summary->landed_with ||
           !dig_is(summary->report, "verdict", "unchanged");
}

/* A key from `tare submit` may be an issue's number, or nothing's. */
static bool approach(Posting *posting, GError **error)
{
    Site *site = posting->site;
    if (!site_sign_in(site, error))
        return false;

    return json_get_text(posting->story.review, "url") ||
           (story_read_review(site, posting->spot.review, &posting->found, error) &&
            (posting->found.key ||
             fail(error, ERROR_NOT_FOUND, "the review belongs to another repository")));
}

static bool find_posted(Posting *posting, const char *identity, gint64 *id, GError **error)
{
    Site *site = posting->site;
    g_autoptr(GArray) comments = comments_new();
    if (!site->system->list_comments(site, posting->spot.review, comments, error))
        return false;

    const Comment *posted = mark_find(site, comments, identity);
    *id = posted ? posted->id : 0;
    return true;
}

static const char *render(Posting *posting, const char *identity)
{
    Site *site = posting->site;
    Summary summary = posting->summary;
    summary.link = mark_link(site, summary.link, identity);
    return site_keep(site,
                     comment_render(&summary, site->system->markup, site->system->max_comment));
}

/* Somebody may have deleted the comment that we know. */
static bool put_summary(Posting *posting, const char *text, gint64 *id, GError **error)
{
    Site *site = posting->site;
    if (*id && site->system->post_comment(site, posting->spot, text, id, error))
        return true;
    if ((*id && !site_forgive(site, 404, error)) || !find_posted(posting, "summary", id, error))
        return false;

    return (!*id && !is_news(posting)) ||
           site->system->post_comment(site, posting->spot, text, id, error);
}

static bool edit_in_place(Posting *posting, GError **error)
{
    Site *site = posting->site;
    const json_t *thread = posting->story.thread;
    const char *text = render(posting, "summary");
    const char *digest = site_keep(site, digest_texts(text, NULL));
    bool may_be_unrecorded = site->delivery->attempt > 1;

    if (!may_be_unrecorded && (dig_is(thread, "digest", digest) ||
                               (!json_get_integer(thread, "comment") && !is_news(posting))))
        return true;
    if (!approach(posting, error))
        return false;

    const char *account = json_get_text(site->memory, "account");
    gint64 id = dig_is(thread, "account", account) ? json_get_integer(thread, "comment") : 0;
    if (!put_summary(posting, text, &id, error))
        return false;

    return remember(posting,
                    json_pack("{s:I, s:s, s:s}", "comment", (json_int_t)id, "account", account,
                              "digest", digest),
                    error);
}

/* A report is posted once, and whatever follows it is told in brief. */
static bool add_message(Posting *posting, GError **error)
{
    Site *site = posting->site;
    Summary *summary = &posting->summary;
    json_int_t revision = json_get_integer(summary->revision, "id");

    /* The server's address is no part of the news. */
    Summary gist = *summary;
    gist.link = "";
    gist.is_brief = true;
    g_autofree char *words = comment_render(&gist, site->system->markup, site->system->max_comment);
    const char *digest = site_keep(site, digest_texts(words, NULL));
    if (!is_news(posting) || dig_is(posting->story.thread, "digest", digest))
        return true;

    gint64 id;
    summary->is_brief = json_get_integer(posting->story.thread, "reported") == revision;
    if (!approach(posting, error) || !find_posted(posting, digest, &id, error) ||
        (!id &&
         !site->system->post_comment(site, posting->spot, render(posting, digest), &id, error)))
        return false;

    return remember(
        posting,
        json_pack("{s:s, s:I}", "digest", digest, "reported", summary->report ? revision : 0),
        error);
}

static bool prepare(Posting *posting, Site *site, bool with_earlier, GError **error)
{
    *posting =
        (Posting){ site, .spot = { .review = json_get_text(site->delivery->payload, "review") } };
    if (!story_of_review(site, posting->spot.review, &posting->story, error) ||
        !story_summarise(site, &posting->story, with_earlier, &posting->summary, error))
        return false;

    site->delivery->exists = json_get_text(posting->story.review, "url");

    /* The lines of a submitted patch need not be the review's. */
    posting->spot.receiver = posting->summary.commit;
    posting->wants_notes = site->system->post_notes && posting->summary.commit &&
                           dig_is(posting->story.review, "state", "open") &&
                           dig_is(posting->story.revision, "verdict", "regressed") &&
                           !dig_text(posting->story.revision, "accepted/by");
    return true;
}

static bool post_summary(Site *site, GError **error)
{
    Posting posting;
    if (!prepare(&posting, site, true, error))
        return false;
    if (!posting.story.review || !site_has_key(site, posting.spot.review))
        return true;
    return site->system->can_edit ? edit_in_place(&posting, error) : add_message(&posting, error);
}

bool deliver_comment(Delivery *delivery, GError **error)
{
    return site_deliver(delivery, post_summary, error);
}

/* Adds the identity of each to `noted`. */
static json_t *choose_notes(const Posting *posting, json_t *noted)
{
    g_autoptr(json_t) notes =
        comment_list_notes(posting->summary.report, posting->site->system->markup);
    json_t *chosen = json_array();

    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note) {
        const char *identity = json_get_text(note, "identity");
        if (json_object_get(noted, identity) || json_object_size(noted) >= MAX_NOTES_OF_REVIEW)
            continue;

        json_object_set_new(noted, identity, json_true());
        json_array_append(chosen, note);
    }
    return chosen;
}

static bool post_missing(Posting *posting, json_t *notes, GError **error)
{
    Site *site = posting->site;
    g_autoptr(GArray) posted = comments_new();
    if (!site_sign_in(site, error) ||
        !site->system->list_notes(site, posting->spot.review, posted, error))
        return false;

    g_autoptr(json_t) missing = json_array();
    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note) {
        const char *identity = json_get_text(note, "identity");
        const char *text = site_format(site, "%s [Report](%s)", json_get_text(note, "text"),
                                       mark_link(site, posting->summary.link, identity));
        json_object_set_new(note, "text", json_string(text));
        if (!mark_find(site, posted, identity))
            json_array_append(missing, note);
    }
    return json_array_size(missing) == 0 ||
           site->system->post_notes(site, posting->spot, missing, error);
}

static bool post_notes(Site *site, GError **error)
{
    Posting posting;
    if (!prepare(&posting, site, false, error))
        return false;
    if (!posting.wants_notes)
        return true;

    g_autoptr(json_t) noted = json_object();
    json_object_update(noted, json_object_get(posting.story.thread, "noted"));
    g_autoptr(json_t) notes = choose_notes(&posting, noted);

    posting.wants_notes = false;
    return json_array_size(notes) == 0 ||
           (post_missing(&posting, notes, error) &&
            remember(&posting, json_pack("{s:O}", "noted", noted), error));
}

bool deliver_notes(Delivery *delivery, GError **error)
{
    return site_deliver(delivery, post_notes, error);
}
