/* reviews.h - what the rest of the server asks of review systems (docs/review-systems.md). */
#pragma once

#include "server/outbox/outbox.h"

/* How often the last statuses of a connection are tried, which takes about a week. */
#define LEAVING_PATIENCE 180

/* connect.c: check new settings, catch up on lost events, and leave. */
Courier deliver_check, deliver_poll, deliver_disconnect;

/* farewell.c: end the statuses that new settings would leave pending. */
Courier deliver_farewell;

/* Ends the connection at once, and cancels what is pending there. */
void reviews_move_away(Transaction *transaction, gint64 project_id);

/* Call it once the new label is stored. */
void reviews_relabel(Transaction *transaction, gint64 project_id, const char *former_label);

/* sync.c: read a review, and act on its new code, its commands and its end. */
Courier deliver_sync;

/* status.c and summary.c: post what is true by now. */
Courier deliver_status, deliver_comment, deliver_notes;

/* {username, password} for a repository on the project's review system; else JSON's null. */
json_t *reviews_git_credentials(Transaction *transaction, const Vault *vault, gint64 project_id,
                                const char *repository);

char *reviews_webhook_url(const Service *service, const char *project);

/* Cancels the revisions whose status has been pending that long, or all for 0 seconds. */
void reviews_cancel_pending(Transaction *transaction, gint64 project_id, int seconds,
                            const char *reason);
