/* history.h - how commits are related. git answers, since libgit2 cannot walk a shallow clone. */
#pragma once

#include "worker/source/repository.h"

/* Sets `contains` to whether `commit` is `tip` or one of its ancestors. */
bool history_contains(Source *source, const git_oid *tip, const git_oid *commit, bool *contains,
                      GError **error);

/* The best common ancestor of the target and the head. `merging` is the head's second parent to
 * be, or NULL. Fails, saying what to fetch, if a shallow clone may hide a better one. */
bool history_merge_base(Source *source, const git_oid *target, const git_oid *head,
                        const git_oid *merging, git_oid *base, GError **error);

/* For a head that the target contains: the target as it was before it merged that head. It is the
 * head itself if no merge commit shows where the head's branch began. */
bool history_before_merge(Source *source, const git_oid *target, const git_oid *head,
                          git_oid *before, GError **error);
