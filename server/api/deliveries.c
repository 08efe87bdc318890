/* deliveries.c - list what the outbox has sent for a project, and what it could not. */
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/http/access.h"
#include "server/store/outbox.h"

/* They quote what the review system told the bot, which may name accounts and private things. */
static void hide_errors(const json_t *deliveries)
{
    size_t index;
    json_t *delivery;
    json_array_foreach(deliveries, index, delivery)
        if (json_get_text(delivery, "error"))
            json_object_set_new(delivery, "error",
                                json_string("only the project's own tokens are told why"));
}

Reply *delivery_list(Request *request, GError **error)
{
    static const char *const states[] = { "waiting", "sending",  "delivered",
                                          "failed",  "troubled", NULL };
    Page page;
    const char *state;
    if (!page_read(request, &page, error) ||
        !request_choice(request, "state", states, &state, error))
        return NULL;

    json_t *deliveries = outbox_list(request->transaction, request->project_id, state, page);
    Sight sight = access_sight(&request->token);
    if (!sight.sees_all && sight.project_id != request->project_id)
        hide_errors(deliveries);
    return page_reply(page, "deliveries", deliveries);
}
