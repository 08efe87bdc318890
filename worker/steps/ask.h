/* ask.h - put a question about profiles to a reader. worker/answers/answers.h lists them. */
#pragma once

#include "worker/reader/wire.h"
#include "worker/steps/trial.h"

/* A profile, and the trial that has its files. */
typedef struct {
    const Trial *trial;
    GBytes *profile;
} Exhibit;

/* Takes the question's facts. Without a profile of the base, the head's serves for both. A side
 * that the question has already stays. */
json_t *ask_about_both(Question question, Exhibit base, Exhibit head, GError **error);

/* The facts may be NULL. */
json_t *ask_about(const char *name, json_t *facts, Exhibit one, GError **error);
