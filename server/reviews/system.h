/* system.h - what tare needs of a review system. Each has a file that fills in a ReviewSystem.
 *
 * A webhook is only a hint that a review has changed. What is true is then read from the system's
 * API, so repeated, late and reordered events do no harm. All strings belong to the Site.
 */
#pragma once

#include "core/render/markups.h"
#include "server/reviews/site.h"

typedef struct {
    const char *id;   /* As the API wants it. */
    const char *name; /* As people write it. */
} Person;

typedef struct {
    const char *review; /* NULL if the event is of no interest. */
    bool is_push;
    const char *build, *receiver; /* A Harbormaster target, and the diff that it waits on. */
} Hint;

typedef struct {
    const char *key; /* NULL if it belongs to another repository. */
    const char *title, *url;
    const char *id;    /* The system's own, where its API needs that. */
    const char *state; /* open, merged or closed. */
    const char *landed_commit;

    const char *receiver; /* Names its code, and takes the status: the head, or a diff's id. */
    const char *target;   /* Its branch. */
    const char *base, *head, *ref;
    const char *diff_base; /* The commit that the system shows its changes against, or NULL. */
    int patch_set;         /* Or 0. */
    bool is_homeless;      /* It names no repository, so only a build can say that it is ours. */
    bool is_same_code;     /* Merging rewrote its head, and changed nothing. */

    Person author;
    Person fork_owner;    /* Who else can push to it, if anybody. */
    bool is_from_writers; /* Its branch is one that only they can push to. */

    gint64 fork_id; /* These two are for find_outsider. */
    const json_t *parents;

    /* From read_patch and find_outsider. */
    const json_t *stack; /* As in a Submission. */
    bool has_outsider;   /* Below it in a stack, or in charge of its fork. */
    const char *refusal; /* Why the patch cannot be weighed. */
} Review;

typedef struct {
    gint64 id; /* Grows with time. */
    Person author;
    const char *text;
    bool is_edited;
    int patch_set; /* Or 0. */
} Comment;

/* From the best to the worst. */
typedef enum {
    STATUS_PASSED,
    STATUS_RUNNING,
    STATUS_PENDING,
    STATUS_CANCELED,
    STATUS_ERRORED,
    STATUS_FAILED,
} StatusKind;

/* Where on a review a post goes. */
typedef struct {
    const char *review;
    const char *receiver; /* May be NULL for a comment. */
} Spot;

typedef struct {
    StatusKind kind;
    const char *description, *link;
    const json_t *builds; /* The Harbormaster targets that asked for it, newest last. */
    const json_t *notes;  /* For a system that has no post_notes. */
} Status;

struct ReviewSystem {
    const char *kind, *key_prefix, *usual_label;
    const Markup *markup;
    size_t max_comment;
    bool shares_statuses; /* A status is a commit's, and shows on every review with that head. */

    /* These two run in the webhook's request, with no Site. `event` may be NULL. */
    bool (*verify)(const Request *request, const char *secret);
    Hint (*read_event)(const Request *request, const json_t *event, const char *repository,
                       GStringChunk *strings);

    /* Sets the site's api, home and authorization. */
    bool (*open)(Site *site, GError **error);
    bool (*identify)(Site *site, Person *account, GError **error);
    bool (*check_rights)(Site *site, GError **error);
    bool (*add_webhook)(Site *site, const char *url, const char *secret, GError **error);
    json_t *(*git_credentials)(const Site *site);

    /* Adds the keys of the reviews that have changed since then, by the system's clock. */
    bool (*list_changed)(Site *site, gint64 since, GPtrArray *keys, GError **error);
    bool (*read_review)(Site *site, const char *name, Review *review, GError **error);
    GBytes *(*read_patch)(Site *site, Review *review, GError **error); /* Without a head. */

    /* The commit at the tip of a branch, or NULL. Only where a review's base is a branch. */
    const char *(*find_tip)(Site *site, const char *branch);

    /* Asks, if that takes more calls, who besides the author had a hand in the code. */
    bool (*find_outsider)(Site *site, Review *review, GError **error);

    /* Sets the person's name, if it was not known. */
    bool (*may_write)(Site *site, Person *person, bool *may, GError **error);

    /* The list functions add Comments, in any order. */
    bool (*list_comments)(Site *site, const char *review, GArray *comments, GError **error);
    bool (*list_notes)(Site *site, const char *review, GArray *comments, GError **error);

    bool (*post_status)(Site *site, Spot spot, const Status *status, GError **error);
    bool (*post_notes)(Site *site, Spot spot, const json_t *notes, GError **error);

    /* With an id, it edits that comment; that is never asked unless `can_edit`. Else it sets it. */
    bool (*post_comment)(Site *site, Spot spot, const char *text, gint64 *id, GError **error);
    bool can_edit;
};

extern const ReviewSystem github_system, gitlab_system, gitea_system, gerrit_system,
    phabricator_system;

/* NULL for an unknown kind. */
const ReviewSystem *review_system_find(const char *kind);

/* From the address that people use. */
char *github_api_url(const char *url);
