/* phabricator.c - Phabricator and Phorge. A diff is a patch, and a comment cannot be edited. */
#include "server/reviews/conduit.h"
#include "server/reviews/differential.h"
#include "server/reviews/events.h"
#include "server/reviews/harbormaster.h"

#include <string.h>

#define NO_REPOSITORY "the account sees no repository with the short name or callsign '%s'"

/* Herald signs its webhooks. A build step can only carry a password. */
static bool verify(const Request *request, const char *secret)
{
    return event_is_signed(request, request_header(request, "X-Phabricator-Webhook-Signature"),
                           secret) ||
           (request_parameter(request, "target") && event_carries_secret(request, secret));
}

static Hint read_event(const Request *request, const json_t *event,
                       const char *repository G_GNUC_UNUSED, GStringChunk *strings)
{
    /* The signature does not cover the query. */
    if (g_bytes_get_size(request->body) == 0)
        return harbormaster_read_request(request, strings);

    const char *phid = dig_text(event, "object/phid");
    bool is_revision =
        phid && g_regex_match_simple("\\APHID-DREV-[0-9A-Za-z_]{1,40}\\z", phid, 0, 0);
    return (Hint){ .review = is_revision ? phid : NULL,
                   .is_push = dig_is(event, "object/type", "CMIT") };
}

static bool open_site(Site *site, GError **error G_GNUC_UNUSED)
{
    site->api = site_format(site, "%s/api", site->url);
    return true;
}

static bool identify(Site *site, Person *account, GError **error)
{
    const json_t *self = conduit_call(site, "user.whoami", json_object(), error);
    *account = (Person){ json_get_text(self, "phid"), json_get_text(self, "userName") };
    return self;
}

/* JSON's null if there is none: reviews need no repository in Diffusion. */
static const json_t *find_repository(Site *site, GError **error)
{
    static const char *const names[] = { "shortNames", "callsigns", "phids" };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const json_t *found =
            conduit_list(site, "diffusion.repository.search",
                         json_pack("{s:{s:[s]}, s:{s:b}}", "constraints", names[i],
                                   site->repository, "attachments", "uris", true),
                         error);
        const json_t *repository = json_array_get(found, 0);
        if (json_get_text(repository, "phid"))
            json_object_set(site->memory, "repository", json_object_get(repository, "phid"));
        if (!found || repository)
            return repository;
    }
    return json_null();
}

/* NULL if there is no such repository. */
static bool find_repository_phid(Site *site, const char **phid, GError **error)
{
    bool is_known = json_get_text(site->memory, "repository") || find_repository(site, error);
    *phid = json_get_text(site->memory, "repository");
    return is_known;
}

static bool is_hosted_elsewhere(const json_t *repository)
{
    const json_t *uris = dig(repository, "attachments/uris/uris");
    for (size_t i = 0; i < json_array_size(uris); i++)
        if (dig_is(json_array_get(uris, i), "fields/io/effective", "observe"))
            return true;
    return false;
}

/* "All users" is the default, and nobody changes it where it guards nothing. */
static const char *push_policy(const json_t *repository)
{
    const char *policy = json_get_text(dig(repository, "fields/policy"), "diffusion.push");
    bool is_idle = g_strcmp0(policy, "users") == 0 && is_hosted_elsewhere(repository);
    return policy && !is_idle ? policy : "no-one";
}

static bool check_rights(Site *site, GError **error)
{
    const json_t *repository = find_repository(site, error);
    if (json_is_null(repository))
        site_warn(site, NO_REPOSITORY ", so polling finds nothing", site->repository);
    if (repository && json_array_size(dig(site->settings, "writers")) == 0 &&
        !g_regex_match_simple("^(users|admin|PHID-(PROJ|USER)-.*)$", push_policy(repository), 0, 0))
        site_warn(site, "no push policy says who may write; list the writers");
    return repository;
}

/* Leaves `may` true if it was. */
static bool ask_membership(Site *site, const Person *person, const char *constraint,
                           const char *project, bool *may, GError **error)
{
    if (*may)
        return true;

    const json_t *projects = conduit_list(
        site, "project.search",
        json_pack("{s:{s:[s], s:[s]}}", "constraints", constraint, project, "members", person->id),
        error);
    *may = json_array_size(projects) > 0;
    return projects;
}

static const json_t *find_user(Site *site, Person *person, GError **error)
{
    const json_t *user = conduit_find(site, "user.search", "phids", json_text(person->id), error);
    person->name = dig_text(user, "fields/username");
    return user;
}

/* By the repository's push policy, or as a member of a "#project" among the writers. */
static bool may_write(Site *site, Person *person, bool *may, GError **error)
{
    const json_t *user = find_user(site, person, error);
    const json_t *repository = user ? find_repository(site, error) : NULL;
    if (!repository)
        return false;

    const char *policy = push_policy(repository);
    *may = (g_str_equal(policy, "users") && person->name) || g_str_equal(policy, person->id) ||
           (g_str_equal(policy, "admin") && json_list_has(dig(user, "fields/roles"), "admin"));
    if (g_str_has_prefix(policy, "PHID-PROJ-") &&
        !ask_membership(site, person, "phids", policy, may, error))
        return false;

    const json_t *writers = dig(site->settings, "writers");
    for (size_t i = 0; i < json_array_size(writers); i++) {
        const char *name = json_string_value(json_array_get(writers, i));
        if (*name == '#' && !ask_membership(site, person, "slugs", name + 1, may, error))
            return false;
    }
    return true;
}

static bool list_changed(Site *site, gint64 since, GPtrArray *keys, GError **error)
{
    const char *repository;
    if (!find_repository_phid(site, &repository, error))
        return false;
    if (!repository)
        return true;

    const json_t *revisions =
        conduit_list(site, "differential.revision.search",
                     json_pack("{s:{s:[s], s:I}}", "constraints", "repositoryPHIDs", repository,
                               "modifiedStart", (json_int_t)since),
                     error);

    for (size_t i = json_array_size(revisions); i-- > 0;)
        g_ptr_array_add(
            keys, (void *)event_key(site->strings, "D", dig(json_array_get(revisions, i), "id")));
    return revisions;
}

static bool may_be_ours(Site *site, const json_t *revision, bool *ours, GError **error)
{
    const char *repository = dig_text(revision, "fields/repositoryPHID");
    if (!repository)
        return *ours = true;

    const char *own;
    if (!find_repository_phid(site, &own, error))
        return false;

    *ours = g_strcmp0(repository, own) == 0;
    return own || fail(error, ERROR_FORBIDDEN, NO_REPOSITORY, site->repository);
}

static bool read_review(Site *site, const char *name, Review *review, GError **error)
{
    bool is_phid = *name == 'P', ours;
    const json_t *revision = conduit_find(
        site, "differential.revision.search", is_phid ? "phids" : "ids",
        is_phid ? json_string(name) : json_integer(g_ascii_strtoll(name + 1, NULL, 10)), error);
    if (json_is_null(revision))
        return fail(error, ERROR_NOT_FOUND, "the account cannot see %s", name);
    if (!revision || !may_be_ours(site, revision, &ours, error))
        return false;
    if (!ours)
        return true;

    /* Landing attaches a diff of the commit, and only the commit's trailer links the two. */
    *review = (Review){
        .key = event_key(site->strings, "D", dig(revision, "id")),
        .title = dig_text(revision, "fields/title"),
        .url = dig_text(revision, "fields/uri"),
        .state = dig_is(revision, "fields/status/value", "published")   ? "merged"
                 : dig_is(revision, "fields/status/value", "abandoned") ? "closed"
                                                                        : "open",
        .is_same_code = true,
        .is_homeless = !dig_text(revision, "fields/repositoryPHID"),
    };
    return differential_read_diff(site, revision, review, error) &&
           (!review->author.id || find_user(site, &review->author, error));
}

static bool list_comments(Site *site, const char *key, GArray *comments, GError **error)
{
    const json_t *transactions = conduit_list(site, "transaction.search",
                                              json_pack("{s:s}", "objectIdentifier", key), error);

    size_t index;
    json_t *transaction;
    json_array_foreach(transactions, index, transaction) {
        const json_t *versions = dig(transaction, "comments");
        Comment comment = {
            .id = json_get_integer(transaction, "id"),
            .author = { .id = json_get_text(transaction, "authorPHID") },
            .text = dig_text(json_array_get(versions, 0), "content/raw"),
            .is_edited = json_array_size(versions) > 1,
        };
        if (dig_is(transaction, "type", "comment"))
            g_array_append_val(comments, comment);
    }
    return transactions;
}

static bool post_comment(Site *site, Spot spot, const char *text, gint64 *id G_GNUC_UNUSED,
                         GError **error)
{
    return conduit_call(site, "differential.revision.edit",
                        json_pack("{s:s, s:[{s:s, s:s}]}", "objectIdentifier", spot.review,
                                  "transactions", "type", "comment", "value", text),
                        error);
}

const ReviewSystem phabricator_system = {
    .kind = "phabricator",
    .key_prefix = "D",
    .usual_label = "tare",
    .markup = &remarkup_markup,
    .max_comment = 65535,
    .verify = verify,
    .read_event = read_event,
    .open = open_site,
    .identify = identify,
    .check_rights = check_rights,
    .list_changed = list_changed,
    .read_review = read_review,
    .read_patch = differential_read_patch,
    .may_write = may_write,
    .list_comments = list_comments,
    .post_status = harbormaster_post_status,
    .post_comment = post_comment,
};
