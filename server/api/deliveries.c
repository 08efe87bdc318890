/* deliveries.c - list what the outbox has sent for a project, and what it could not. */
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/store/outbox.h"

Reply *delivery_list(Request *request, GError **error)
{
    static const char *const states[] = { "waiting", "sending",  "delivered",
                                          "failed",  "troubled", NULL };
    Page page;
    const char *state;
    if (!page_read(request, &page, error) ||
        !request_choice(request, "state", states, &state, error))
        return NULL;

    return page_reply(page, "deliveries",
                      outbox_list(request->transaction, request->project_id, state, page));
}
