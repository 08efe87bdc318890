/* follow.h - the job that fetches a project's branches, since the server holds no repository. */
#pragma once

#include "server/store/job_kind.h"

#define KIND_FOLLOW "follow"

/* Has the project's branches fetched soon, if it follows any. */
void history_note_push(Transaction *transaction, gint64 project_id);

bool history_follows_any(Transaction *transaction, gint64 project_id);
bool history_follows(const json_t *following, const char *branch, bool is_default);

/* A project that is due to be fetched, or 0. */
gint64 follow_find_due(Transaction *transaction);
void follow_queue(Transaction *transaction, gint64 project_id);

JobFinish follow_finish;
JobGiveUp follow_give_up;
JobShow follow_show;
