#include "worker/steps/ask.h"

json_t *ask_about_both(Question question, Exhibit base, Exhibit head, GError **error)
{
    const Job *job = head.trial->job;
    const Session sides[] = { trial_session(base.trial), trial_session(head.trial) };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (!question.sides[i])
            question.sides[i] = &sides[i];

    question.papers[0] = base.profile;
    question.papers[1] = head.profile;
    question.papers[2] = job->listing ? job->listing->packed_diff : NULL;
    json_object_update_new(question.facts,
                           json_pack("{ss sb}", "engine", job->workshop->engine->name, "has_base",
                                     base.profile != NULL));
    return job_ask(job, question, error);
}

json_t *ask_about(const char *name, json_t *facts, Exhibit one, GError **error)
{
    Question question = { .name = name, .facts = facts ? facts : json_object() };
    return ask_about_both(question, (Exhibit){ one.trial, NULL }, one, error);
}
