/* revision_list.c - list a project's revisions, with filters. */
#include "core/hash.h"
#include "core/moment.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/api/paging.h"
#include "server/store/revisions.h"

static const char *const states[] = { "queued", "running", "done", "refused", "canceled", NULL };
static const char *const verdicts[] = { "regressed", "inconclusive", "improved", "unchanged",
                                        NULL };

static bool read_filter(const Request *request, RevisionFilter *filter, GError **error)
{
    const char *since = request_parameter(request, "since");
    if (since && !(filter->since = moment_parse(since)))
        return fail_parameter(error,
                              "'since' must be a date, or a time such as 2024-12-31T18:00:00Z");
    if (filter->commit && !hash_is_start(filter->commit))
        return fail_parameter(error, "'commit' must be %d or more digits of a commit's hash",
                              MIN_HASH_DIGITS);

    filter->review = request_parameter(request, "review");
    return request_choice(request, "state", states, &filter->state, error) &&
           request_choice(request, "verdict", verdicts, &filter->verdict, error);
}

Reply *revision_list(Request *request, GError **error)
{
    const char *given = request_parameter(request, "commit");
    g_autofree char *commit = given ? g_ascii_strdown(given, -1) : NULL;

    Page page;
    RevisionFilter filter = { .commit = commit };
    if (!page_read(request, &page, error) || !read_filter(request, &filter, error))
        return NULL;

    return page_reply(
        page, "revisions",
        store_list_revisions(request->transaction, request->project_id, &filter, page));
}
