/* site.h - a project's review system, for the length of one delivery.
 *
 * The Site owns every string and value that these functions return, so callers free nothing.
 */
#pragma once

#include "core/strings.h"
#include "server/outbox/outbox.h"
#include "server/reviews/dig.h"

typedef struct ReviewSystem ReviewSystem;

typedef struct {
    const ReviewSystem *system;
    Delivery *delivery;
    const char *url, *repository, *label;
    json_t *row;      /* Of review_systems. */
    json_t *settings; /* server/openapi/review_systems.yml lists them. */
    json_t *secrets;  /* token, secret and private_key. */
    json_t *memory;   /* Kept, sealed, until the settings change. */
    json_t *warnings;

    const char *api;           /* The URL that paths are below. */
    const char *home;          /* The repository's path. */
    const char *authorization; /* A whole header, or NULL. */

    Answer *answer; /* The last one, or NULL. */
    gint64 clock;   /* The system's time at its first answer. */
    json_t *kept;
    GStringChunk *strings;
} Site;

/* From the project's row, which may be NULL. Then so is the site. It cannot call yet. */
Site *site_new(json_t *row, const Vault *vault);
void site_free(Site *site);

typedef bool Task(Site *site, GError **error);

/* Opens the delivery's site, does the task, and stores what was learnt. It does nothing if the
 * project is no longer connected. */
bool site_deliver(Delivery *delivery, Task *task, GError **error);

/* Readies it for calls, and finds out who we are there. */
bool site_sign_in(Site *site, GError **error);

/* A key from `tare submit` may have another system's form. */
bool site_has_key(const Site *site, const char *key);

bool site_transact(Site *site, Purpose purpose, Work work, void *data, GError **error);

#define site_keep(site, text) strings_keep((site)->strings, text)
#define site_format(site, ...) strings_format((site)->strings, __VA_ARGS__)
const json_t *site_keep_value(Site *site, json_t *value);
const char *site_escape(Site *site, const char *text);

/* Tells the administrator who connects it of something that will not work. */
void site_warn(Site *site, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* calls.c. A path that starts with "~" is below the site's home. */

/* Takes over the body. An empty answer is JSON's null. */
const json_t *site_call(Site *site, const char *method, const char *path, json_t *body,
                        GError **error);
const json_t *site_get(Site *site, const char *path, GError **error);
const json_t *site_send(Site *site, Outgoing outgoing, const char *type, GError **error);

/* Every page of a list. The path has a query, to which the page's number is added. If the list runs
 * from the last updated, it may end at the first item from before `since`. */
const json_t *site_list(Site *site, const char *path, gint64 since, GError **error);

/* If the last answer had that status, forgets the error and returns true. */
bool site_forgive(const Site *site, long status, GError **error);

/* Takes the site's secrets out of the other server's words. */
const char *site_quote(Site *site, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)
