#include "server/reviews/conduit.h"

#define MAX_PAGES 200

/* A database that is down is ERR-CONDUIT-CORE too, so few errors are for good. */
static ErrorKind kind_of(const char *code)
{
    return g_str_equal(code, "ERR_NOT_FOUND") ? ERROR_NOT_FOUND : ERROR_UNAVAILABLE;
}

/* An application may be uninstalled, or too old to have the method. Only Differential is needed. */
static bool is_missing_search(const char *method, const char *code)
{
    return g_strcmp0(code, "ERR-CONDUIT-CALL") == 0 && g_str_has_suffix(method, ".search") &&
           !g_str_has_prefix(method, "differential.");
}

const json_t *conduit_call(Site *site, const char *method, json_t *parameters, GError **error)
{
    site_keep_value(site, parameters);
    json_object_set_new(parameters, "__conduit__",
                        json_pack("{s:O}", "token", dig(site->secrets, "token")));
    const char *text = site_escape(site, site_keep(site, json_print(parameters)));

    Outgoing outgoing = {
        "POST",
        site_format(site, "/%s", method),
        .body = site_format(site, "output=json&params=%s", text),
        .is_repeatable = g_str_has_suffix(method, ".search"),
    };
    const json_t *answer = site_send(site, outgoing, "application/x-www-form-urlencoded", error);
    if (!answer)
        return NULL;

    /* An error comes as 200 too. */
    const char *code = json_get_text(answer, "error_code");
    if (is_missing_search(method, code))
        return json_null();
    if (code)
        return fail_null(error, kind_of(code), "%s: %s: %s", method, site_quote(site, code),
                         site_quote(site, json_get_text(answer, "error_info")));
    return dig(answer, "result") ? dig(answer, "result")
                                 : fail_null(error, ERROR_UNAVAILABLE, "%s: no result", method);
}

const json_t *conduit_list(Site *site, const char *method, json_t *parameters, GError **error)
{
    g_autoptr(json_t) next = parameters;
    g_autoptr(json_t) items = json_array();

    for (int number = 0; number < MAX_PAGES; number++) {
        const json_t *page = conduit_call(site, method, json_copy(next), error);
        if (!page)
            return NULL;

        json_array_extend(items, json_object_get(page, "data"));
        const json_t *after = dig(page, "cursor/after");
        if (!after || json_is_null(after))
            break;
        json_object_set(next, "after", (json_t *)after);
    }
    return site_keep_value(site, g_steal_pointer(&items));
}

const json_t *conduit_find(Site *site, const char *method, const char *constraint, json_t *value,
                           GError **error)
{
    const json_t *page = conduit_call(
        site, method, json_pack("{s:{s:[o]}}", "constraints", constraint, value), error);
    const json_t *first = json_array_get(dig(page, "data"), 0);
    return page && !first ? json_null() : first;
}
