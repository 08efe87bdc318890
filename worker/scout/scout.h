/* scout.h - look at a repository, and draft its tare.yml.
 *
 * Build systems are asked, not parsed: they run in the sandbox, on a copy of the work tree. What is
 * drafted is then tried there too.
 */
#pragma once

#include "core/recipe/draft.h"
#include "worker/workshop/workshop.h"

typedef struct {
    const char *repository;
    const char *kind; /* "cmake" or the like; NULL takes the first that has benchmarks. */
    void (*progress)(const char *step);
} Scouting;

typedef struct {
    const char *kind;
    Draft *draft;
    char *problem; /* Why the draft does not build, with the end of the log; or NULL. */
} Findings;

bool scout_repository(const Workshop *workshop, const Scouting *request, Findings *findings,
                      GError **error);
void findings_clear(Findings *findings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)
