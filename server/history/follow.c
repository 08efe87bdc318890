#include "server/history/follow.h"

#include "core/fields.h"
#include "core/hash.h"
#include "core/protocol.h"
#include "core/strings.h"
#include "core/text.h"
#include "server/history/measuring.h"
#include "server/history/rules.h"
#include "server/store/branches.h"
#include "server/store/following.h"
#include "server/store/projects.h"
#include "server/store/renames.h"
#include "server/store/reviews.h"

#include <string.h>

#define FOLLOW_SECONDS 300

/* Of one push. Bisection measures the others if it must. */
#define MAX_MEASURED 20

/* Of one fetch, how many commits' trailers mark their reviews as merged. */
#define MAX_LANDED 500

#define MAX_ERROR_LENGTH 1000

static bool lists(const json_t *names, const char *branch)
{
    for (size_t i = 0; branch && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (g_str_equal(string_without_prefix(name, "refs/heads/"), branch))
            return true;
    }
    return false;
}

bool history_follows(const json_t *following, const char *branch, bool is_default)
{
    const json_t *names = json_object_get(following, "followed_branches");
    if (json_is_array(names))
        return lists(names, branch);
    return is_default || lists(json_object_get(following, "trusted_branches"), branch);
}

bool history_follows_any(Transaction *transaction, gint64 project_id)
{
    g_autoptr(json_t) following = store_read_following(transaction, project_id);
    const json_t *names = json_object_get(following, "followed_branches");
    return !json_is_array(names) || json_array_size(names) > 0;
}

void history_note_push(Transaction *transaction, gint64 project_id)
{
    if (history_follows_any(transaction, project_id))
        store_note_push(transaction, project_id);
}

gint64 follow_find_due(Transaction *transaction)
{
    return store_find_project_to_follow(transaction, KIND_FOLLOW, FOLLOW_SECONDS);
}

void follow_queue(Transaction *transaction, gint64 project_id)
{
    g_autoptr(json_t) following = store_read_following(transaction, project_id);
    g_autoptr(json_t) branches = store_list_branches(transaction, project_id);
    json_t *known = json_object(), *unconfirmed = json_object(), *branch;

    size_t i;
    json_array_foreach(branches, i, branch) {
        const char *name = json_get_text(branch, "name");
        gint64 id = json_get_integer(branch, "id");
        if (history_follows(following, name, json_get_flag(branch, "is_default"))) {
            json_object_set_new(known, name ? name : "", store_list_landmarks(transaction, id));
            json_object_set_new(unconfirmed, name ? name : "",
                                store_list_unconfirmed(transaction, id));
        }
    }

    g_autoptr(json_t) details =
        json_pack("{s:O?, s:o, s:o}", "branches", json_object_get(following, "followed_branches"),
                  "landmarks", known, "unconfirmed", unconfirmed);
    store_begin_following(transaction, project_id);
    queue_add(transaction, &(NewJob){ .kind = KIND_FOLLOW,
                                      .project_id = project_id,
                                      .priority = PRIORITY_HISTORY,
                                      .key = KIND_FOLLOW,
                                      .details = details });
}

static bool check_commits(const json_t *commits, GError **error)
{
    size_t i;
    json_t *commit;
    json_array_foreach(commits, i, commit) {
        const char *parent = json_get_text(commit, "parent");
        if (!hash_is_whole(json_get_text(commit, "commit")) ||
            !hash_is_whole(json_get_text(commit, "tree")) || (parent && !hash_is_whole(parent)))
            return fail(error, ERROR_INVALID, "must give each commit's hash, tree and parent");
    }
    return json_is_array(commits) || fail(error, ERROR_INVALID, "must be a list");
}

static GPtrArray *note_commits(Transaction *transaction, gint64 project_id, const json_t *commits)
{
    GPtrArray *hashes = g_ptr_array_new();

    size_t i;
    json_t *commit;
    json_array_foreach(commits, i, commit) {
        g_autofree char *title = field_caption(json_get_text(commit, "title"));
        g_autofree char *author = field_caption(json_get_text(commit, "author"));
        CommitFacts facts = {
            .hash = json_get_text(commit, "commit"),
            .tree = json_get_text(commit, "tree"),
            .parent = json_get_text(commit, "parent"),
            .title = title,
            .author = author,
            .time = CLAMP(json_get_integer(commit, "time"), 0, LAST_SECOND),
        };
        store_note_commit(transaction, project_id, &facts);
        if (json_get_text(commit, "review") && json_array_size(commits) - i <= MAX_LANDED)
            store_land_review(transaction, project_id, json_get_text(commit, "review"), facts.hash);
        g_ptr_array_add(hashes, (char *)facts.hash);
    }
    return hashes;
}

static void drop_strays(Transaction *transaction, gint64 project_id, gint64 branch_id,
                        const json_t *strays)
{
    size_t i;
    json_t *hash;
    json_array_foreach(strays, i, hash)
        if (hash_is_whole(json_string_value(hash)))
            store_drop_unconfirmed(
                transaction, branch_id,
                store_find_commit(transaction, project_id, json_string_value(hash)).id);
}

/* Of a branch seen for the first time, only the tip: its past is for `tare backfill`. */
static void measure_news(Transaction *transaction, gint64 project_id, gint64 branch_id, gint64 from,
                         bool is_first)
{
    g_autoptr(json_t) commits = store_list_confirmed(transaction, branch_id, from);
    g_autoptr(json_t) fresh = json_array();

    for (size_t i = is_first ? json_array_size(commits) - 1 : 0; i < json_array_size(commits); i++)
        if (!json_get_text(json_array_get(commits, i), "state"))
            json_array_append(fresh, json_array_get(commits, i));
    measuring_queue_spread(transaction, project_id, fresh, MAX_MEASURED, PRIORITY_HISTORY);
}

/* The worker sends what follows the last landmark that is still on the branch. */
static void update_branch(Transaction *transaction, gint64 project_id, const json_t *news)
{
    const char *after = json_get_text(news, "after");
    gint64 branch = store_open_branch(transaction, project_id, json_get_text(news, "name"));
    gint64 kept = after ? store_find_position(transaction, branch,
                                              store_find_commit(transaction, project_id, after).id)
                        : 0;

    store_cut_branch(transaction, branch, kept);
    drop_strays(transaction, project_id, branch, json_object_get(news, "strays"));
    g_autoptr(GPtrArray) hashes =
        note_commits(transaction, project_id, json_object_get(news, "commits"));
    if (hashes->len == 0)
        return;

    gint64 first = store_extend_branch(transaction, project_id, branch, hashes);
    if (json_get_flag(news, "has_recipe"))
        measure_news(transaction, project_id, branch, first, !kept);
}

static void adopt_rules(Transaction *transaction, gint64 project_id, const char *text)
{
    g_autoptr(json_t) following = store_read_following(transaction, project_id);
    store_end_following(transaction, project_id, text);
    if (g_strcmp0(text, json_get_text(following, "rules")) == 0)
        return;

    g_autoptr(Recipe) rules = rules_read(transaction, project_id);
    for (guint i = 0; rules && i < rules->benchmarks->len; i++) {
        const Benchmark *benchmark = rules->benchmarks->pdata[i];
        if (benchmark->formerly)
            store_rename(transaction, project_id, benchmark->name, benchmark->formerly);
        else
            store_reclaim_name(transaction, project_id, benchmark->name);
    }

    /* Its names and thresholds decide which steps are changes. */
    store_review_project(transaction, project_id);
}

bool follow_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    static const Field fields[] = {
        { "name", check_line, REQUIRED },
        { "after", check_object_id, NULLABLE },
        { "commits", check_commits, REQUIRED },
        { 0 },
    };

    const json_t *branches = json_object_get(outcome, "branches");
    if (!json_is_array(branches))
        return fail(error, ERROR_INVALID, "'branches' must be a list");

    if (check_line(json_object_get(outcome, "default_branch"), NULL))
        store_name_default_branch(transaction, job.project_id,
                                  json_get_text(outcome, "default_branch"));

    for (size_t i = 0; i < json_array_size(branches); i++) {
        if (!fields_check_known(json_array_get(branches, i), fields, error))
            return false;
        update_branch(transaction, job.project_id, json_array_get(branches, i));
    }
    store_note_reached(transaction, job.project_id);
    adopt_rules(transaction, job.project_id, json_get_text(outcome, "rules"));
    return true;
}

void follow_give_up(Transaction *transaction, Job job, const char *reason,
                    bool is_refusal G_GNUC_UNUSED)
{
    g_autofree char *error = text_caption(reason, MAX_ERROR_LENGTH);
    store_fail_following(transaction, job.project_id, error);
}

void follow_show(Transaction *transaction, Job job, const char *state G_GNUC_UNUSED,
                 const char *progress)
{
    if (progress_outage(progress))
        store_fail_following(transaction, job.project_id, progress_outage(progress));
}
