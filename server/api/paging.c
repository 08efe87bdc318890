#include "server/api/paging.h"

#define DEFAULT_LIMIT 100
#define MAX_LIMIT 1000

bool page_read(const Request *request, Page *page, GError **error)
{
    *page = (Page){ .before = G_MAXINT64, .limit = DEFAULT_LIMIT };
    if (!request_integer(request, "cursor", 1, &page->before, error) ||
        !request_integer(request, "limit", 1, &page->limit, error))
        return false;

    page->limit = MIN(page->limit, MAX_LIMIT) + 1;
    return true;
}

json_t *page_cut(Page page, const char *name, json_t *rows)
{
    g_autofree char *next = NULL;

    if ((gint64)json_array_size(rows) == page.limit) {
        json_array_remove(rows, page.limit - 1);
        next =
            g_strdup_printf("%lld", json_get_integer(json_array_get(rows, page.limit - 2), "id"));
    }
    return json_pack("{s:o, s:s?}", name, rows, "next", next);
}

Reply *page_reply(Page page, const char *name, json_t *rows)
{
    return reply_json(200, page_cut(page, name, rows));
}
