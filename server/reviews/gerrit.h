/* gerrit.h - what gerrit.c and gerrit_stack.c share. */
#pragma once

#include "server/reviews/system.h"

const char *gerrit_change_path(Site *site, const char *key, const char *rest);
Person gerrit_person_of(Site *site, const json_t *account);

bool gerrit_find_outsider(Site *site, Review *review, GError **error);
