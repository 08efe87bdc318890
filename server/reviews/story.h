/* story.h - all that the database knows of a review and one of its revisions, at one moment. */
#pragma once

#include "core/render/comment.h"
#include "server/reviews/system.h"

/* The Site owns the values. Only the thread is sure to be there. */
typedef struct {
    const json_t *review, *thread;
    const json_t *revision, *origin;
} Story;

/* With its latest revision. */
bool story_of_review(Site *site, const char *key, Story *story, GError **error);

/* The same in a transaction, with any revision; 0 is the latest, and -1 none. */
Story story_read(Transaction *transaction, Site *site, const char *key, gint64 revision_id);

/* Reads the revision's report too, and the one before it if asked to. */
bool story_summarise(Site *site, const Story *story, bool with_earlier, Summary *summary,
                     GError **error);

/* The answer to a command, for the thread. It is shown until the revision's state changes. */
json_t *story_new_notice(const json_t *review, const char *text);

/* Reads the review from its system, and checks the answer. */
bool story_read_review(Site *site, const char *name, Review *review, GError **error);
void story_describe(Transaction *transaction, Site *site, const Review *review);
