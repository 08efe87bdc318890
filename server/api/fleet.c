/* fleet.c - show the queue and the workers. */
#include "server/store/fleet.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/http/access.h"

Reply *job_list(Request *request, GError **error)
{
    Page page;
    const char *state = NULL;
    if (!page_read(request, &page, error) ||
        !request_choice(request, "state", (const char *[]){ "held", "queued", "running", NULL },
                        &state, error))
        return NULL;

    return page_reply(page, "jobs",
                      fleet_list_jobs(request->transaction, access_sight(&request->token),
                                      request_parameter(request, "project"), state, page));
}

Reply *worker_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    return page_reply(
        page, "workers",
        fleet_list_workers(request->transaction, access_sight(&request->token), page));
}

Reply *worker_leave(Request *request, GError **error G_GNUC_UNUSED)
{
    fleet_note_leaving(request->transaction, &request->token, request_capture(request, "worker"));
    return reply_empty();
}
