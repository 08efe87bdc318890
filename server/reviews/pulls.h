/* pulls.h - the parts of GitHub's API that Gitea and Forgejo have too. */
#pragma once

#include "server/reviews/system.h"

/* `name` is the event's, from its header. */
Hint pulls_read_event(const char *name, const json_t *event, const char *repository,
                      GStringChunk *strings);

/* "/repos/OWNER/NAME". */
const char *pulls_home(Site *site);

bool pulls_identify(Site *site, Person *account, GError **error);

/* The repository, if the token may write to it. */
const json_t *pulls_check_repository(Site *site, GError **error);

/* `path` lists pull requests from the last updated. */
bool pulls_list_changed(Site *site, const char *path, gint64 since, GPtrArray *keys,
                        GError **error);

/* Returns the pull request itself too. */
const json_t *pulls_read(Site *site, const char *key, Review *review, GError **error);

const char *pulls_find_tip(Site *site, const char *branch);
bool pulls_ask_permission(Site *site, Person *person, bool *may, GError **error);

/* False if `list` is NULL. */
bool pulls_add_comments(const json_t *list, GArray *comments);

bool pulls_post_status(Site *site, Spot spot, const Status *status, GError **error);
bool pulls_post_comment(Site *site, Spot spot, const char *text, gint64 *id, GError **error);

/* `line_key` names a note's line, and `side` may be NULL. */
bool pulls_post_notes(Site *site, Spot spot, const json_t *notes, const char *line_key,
                      const char *side, GError **error);

/* Posts the hook, after deleting any whose text at `url_key` is its URL. GitLab has this too. */
bool replace_webhook(Site *site, const char *url_key, json_t *hook, GError **error);
