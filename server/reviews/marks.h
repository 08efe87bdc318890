/* marks.h - know our own posts again.
 *
 * Each ends with a link to a revision's page, whose fragment says which post it is. That works in
 * every markup, and finds what a server posted just before it was killed.
 */
#pragma once

#include "server/reviews/system.h"

const char *mark_link(Site *site, const char *page, const char *identity);

/* Whether tare wrote it. A maintainer may share the account. */
bool mark_is_ours(const Site *site, const Comment *comment);

/* Our post with that identity, or NULL. */
const Comment *mark_find(Site *site, const GArray *comments, const char *identity);

GArray *comments_new(void);
