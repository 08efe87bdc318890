/* relay.h - pass announcements between the servers on one PostgreSQL, by LISTEN and NOTIFY.
 *
 * They go in batches after their commits, since NOTIFY makes its transactions commit one at a time.
 * A server that dies may take some with it, so the others hear TOPIC_ANY when any comes or goes.
 */
#pragma once

#include "server/store/database.h"

typedef struct Relay Relay;

/* `hear` is called on the relay's own thread, with the topics of other servers. */
Relay *relay_start(const char *url, Listener hear, void *data);
void relay_stop(Relay *relay);

void relay_send(Relay *relay, const char *topic);
