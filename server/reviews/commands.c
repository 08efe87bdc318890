#include "server/reviews/commands.h"

#include "core/fields.h"
#include "core/protocol.h"
#include "server/reviews/events.h"
#include "server/reviews/marks.h"
#include "server/store/approval.h"
#include "server/store/queue.h"

#define MAX_GROUPS 20

static bool is_listed(const Site *site, const char *name)
{
    size_t index;
    json_t *writer;
    json_array_foreach(json_object_get(site->settings, "writers"), index, writer)
        if (name && g_ascii_strcasecmp(json_string_value(writer), name) == 0)
            return true;
    return false;
}

bool person_may_write(Site *site, Person *person, bool *may, GError **error)
{
    *may = is_listed(site, person->name);
    if (*may || !person->id)
        return true;
    if (!site->system->may_write(site, person, may, error))
        return false;

    *may = *may || is_listed(site, person->name);
    return true;
}

/* Whether the line is in a fenced block. Only as many of the same marks end one, or a log that a
 * writer's bot shows could give commands. */
static bool follow_fence(Site *site, const char *line, const char **fence)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(*fence ? "^ {0,3}(`{3,}|~{3,})\\s*$"
                           : "^ {0,3}(?:[-*+] +|\\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match))
        return *fence;

    const char *marks = site_keep(site, g_match_info_fetch(match, 1));
    if (!*fence)
        *fence = marks;
    else if (g_str_has_prefix(marks, *fence))
        *fence = NULL;
    return true;
}

/* The first line that starts with /tare and is not quoted, fenced or indented as code. */
static bool find_command(Site *site, const char *text, Order *order)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^\\x{FEFF}? {0,3}/tare(?:\\h+(\\S+)(.*))?\\s*$", G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    const char *fence = NULL;

    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (follow_fence(site, *line, &fence) || !g_regex_match(pattern, *line, 0, &match))
            continue;

        g_autofree char *verb = g_match_info_fetch(match, 1), *rest = g_match_info_fetch(match, 2);
        order->verb = site_keep(site, g_ascii_strdown(verb ? verb : "", -1));
        order->rest = site_keep(site, field_caption(rest ? g_strstrip(rest) : ""));
        return true;
    }
    return false;
}

static int by_id(const void *left, const void *right)
{
    gint64 a = ((const Comment *)left)->id, b = ((const Comment *)right)->id;
    return (a > b) - (a < b);
}

bool commands_read(Site *site, const char *review, gint64 *seen, GArray *orders, GError **error)
{
    g_autoptr(GArray) comments = comments_new();
    if (!site->system->list_comments(site, review, comments, error))
        return false;
    g_array_sort(comments, by_id);

    for (guint i = 0; i < comments->len; i++) {
        Comment *comment = &g_array_index(comments, Comment, i);
        Order order = { .patch_set = comment->patch_set };
        if (comment->id <= *seen)
            continue;

        *seen = comment->id;
        if (!orders || comment->is_edited || !event_may_hold_command(comment->text) ||
            mark_is_ours(site, comment) || !find_command(site, comment->text, &order))
            continue;

        bool may;
        if (!person_may_write(site, &comment->author, &may, error))
            return false;
        order.by = comment->author.name ? comment->author.name : comment->author.id;
        if (may)
            g_array_append_val(orders, order);
    }
    return true;
}

static json_t *read_groups(const char *words)
{
    g_auto(GStrv) names = g_strsplit_set(words, " ,", -1);

    json_t *groups = json_array();
    for (char **name = names; *name && json_array_size(groups) < MAX_GROUPS; name++)
        if (**name)
            json_array_append_new(groups, json_string(*name));
    return groups;
}

static bool run(Transaction *transaction, const json_t *review, const Order *order, GError **error)
{
    if (dig_is(review, "state", "closed"))
        return fail(error, ERROR_CONFLICT, "the review is closed");

    gint64 id = json_get_integer(review, "latest_revision");
    g_autoptr(json_t) origin = store_read_origin(transaction, id);
    g_autoptr(json_t) groups = *order->rest ? read_groups(order->rest) : NULL;
    bool is_under_way =
        !state_is_final(json_get_text(review, "latest_state")) && json_get_flag(origin, "approved");

    return (is_under_way && !groups) || store_rerun_revision(transaction, id, groups, error);
}

bool command_obey(Transaction *transaction, const json_t *review, const Order *order,
                  GError **error)
{
    gint64 id = json_get_integer(review, "latest_revision");

    if (g_str_equal(order->verb, "run"))
        return run(transaction, review, order, error);
    if (g_str_equal(order->verb, "accept") && *order->rest)
        return store_accept_revision(transaction, id, order->by, order->rest, error);
    if (!g_str_equal(order->verb, "cancel"))
        return fail(error, ERROR_INVALID,
                    "the commands are /tare run, /tare cancel and /tare accept REASON");

    g_autofree char *reason = g_strconcat("on request of ", order->by, NULL);
    queue_cancel(transaction, id, reason);
    return true;
}
