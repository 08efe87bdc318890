/* errands.h - threads for calls that may block, so that a thread that serves sockets never does.
 *
 * The connection is suspended meanwhile, and its handler is called again afterwards.
 */
#pragma once

#include <glib.h>
#include <microhttpd.h>
#include <stdbool.h>

typedef struct Errands Errands;

/* `is_late`: it waited so long for a thread that it had better give up. */
typedef void Errand(void *data, bool is_late);

Errands *errands_new(int threads);

/* Finishes those that it has, and takes no more. */
void errands_close(Errands *errands);
void errands_free(Errands *errands);

/* Call it from the connection's handler. Returns false, having done nothing, once it is closed. */
bool errands_send(Errands *errands, struct MHD_Connection *connection, Errand *run, void *data);
