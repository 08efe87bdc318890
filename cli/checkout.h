/* checkout.h - ask the repository in the current folder about commits, if there is one. */
#pragma once

#include "core/json.h"

/* As source_describe_commit. A hash that no repository here has gives just {commit}. `option` is
 * for the message. */
json_t *checkout_describe(const char *name, const char *option, GError **error);

/* Its whole hash, if that is known. */
char *checkout_resolve(const char *name, const char *option, GError **error);

/* As source_find_review_base. */
char *checkout_find_review_base(const char *target, const char *head);
