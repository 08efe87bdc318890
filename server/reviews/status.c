/* status.c - post the status of one commit or diff.
 *
 * Where statuses belong to commits, one commit may be the head of several reviews, each with its
 * own base. The worst of them speaks, so that one review cannot turn another green.
 */
#include "server/reviews/reviews.h"
#include "server/reviews/story.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"

typedef struct {
    Site *site;
    Spot spot;
    Story speaker;
} Election;

/* Why the verdict says nothing of the review's change, or NULL. */
static const char *find_doubt(const Story *story)
{
    const char *measured = json_get_text(story->revision, "head");
    if (!measured)
        return NULL;

    if (!dig_is(story->origin, "receiver", measured))
        return "Not weighed: the worker found another commit";
    if (dig_is(story->revision, "base", measured))
        return "Not weighed: the commit was named as its own base";
    return NULL;
}

static StatusKind kind_of(const Story *story)
{
    const json_t *revision = story->revision;

    if (!revision || dig_is(revision, "state", "canceled"))
        return STATUS_CANCELED;
    if (dig_is(revision, "state", "queued"))
        return STATUS_PENDING;
    if (dig_is(revision, "state", "running"))
        return STATUS_RUNNING;
    if (find_doubt(story))
        return STATUS_ERRORED;
    if (revision_has_passed(revision))
        return STATUS_PASSED;
    return dig_is(revision, "verdict", "regressed") ? STATUS_FAILED : STATUS_ERRORED;
}

/* The worst of the open reviews' latest revisions; without any, the newest revision. */
static bool elect(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Election *election = data;
    Site *site = election->site;
    g_autoptr(json_t) claimants =
        store_list_claimants(transaction, site->delivery->project_id, election->spot.receiver);

    election->speaker = story_read(transaction, site, election->spot.review, -1);
    bool has_current = false;

    size_t index;
    json_t *claimant;
    json_array_foreach(claimants, index, claimant) {
        const char *review = json_get_text(claimant, "review");
        bool is_current = json_get_integer(claimant, "is_current");
        bool counts = g_str_equal(review, election->spot.review) ||
                      (site->system->shares_statuses && site_has_key(site, review));
        if (!counts || (election->speaker.revision && !is_current))
            continue;

        Story story = story_read(transaction, site, review, json_get_integer(claimant, "id"));
        if (!has_current || kind_of(&story) > kind_of(&election->speaker))
            election->speaker = story;
        has_current |= is_current;
    }
    return true;
}

static bool describe(Site *site, const Story *story, Status *status, GError **error)
{
    if (!story->revision) {
        status->description =
            "Not weighed: it is out of date, unreadable, or for another repository";
        return true;
    }

    Summary summary;
    if (!story_summarise(site, story, false, &summary, error))
        return false;

    const char *doubt = revision_has_passed(story->revision) ? find_doubt(story) : NULL;
    status->description = doubt ? doubt : site_keep(site, comment_render_status(&summary));
    status->link = summary.link;
    if (status->kind == STATUS_FAILED && !site->system->post_notes)
        status->notes =
            site_keep_value(site, comment_list_notes(summary.report, site->system->markup));
    return true;
}

static bool post_status(Site *site, GError **error)
{
    const json_t *payload = site->delivery->payload;
    Spot spot = { json_get_text(payload, "review"), json_get_text(payload, "receiver") };
    Election election = { site, spot, { 0 } };
    if (!site_has_key(site, spot.review))
        return true;
    if (!site_transact(site, TO_READ, elect, &election, error))
        return false;

    Status status = {
        .kind = kind_of(&election.speaker),
        .builds = json_object_get(dig(election.speaker.thread, "builds"), spot.receiver),
    };
    if (!election.speaker.revision && !status.builds)
        return true;

    site->delivery->exists = json_get_text(election.speaker.review, "url");
    return describe(site, &election.speaker, &status, error) && site_sign_in(site, error) &&
           site->system->post_status(site, spot, &status, error);
}

bool deliver_status(Delivery *delivery, GError **error)
{
    delivery->persists = true; /* Or an outage would leave a status pending for ever. */
    return site_deliver(delivery, post_status, error);
}
