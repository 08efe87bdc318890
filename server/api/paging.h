/* paging.h - lists come a page at a time: {"NAME": […], "next": cursor or null}. */
#pragma once

#include "server/http/request.h"
#include "server/store/page.h"

/* Reads `cursor` and `limit`. The page asks for one row more, which tells if there is a next. */
bool page_read(const Request *request, Page *page, GError **error);

/* Takes over the rows, each of which has an id. */
json_t *page_cut(Page page, const char *name, json_t *rows);
Reply *page_reply(Page page, const char *name, json_t *rows);
