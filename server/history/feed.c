/* feed.c - changes as an Atom feed (RFC 4287). */
#include "server/history/news.h"

#include "core/text.h"
#include "core/units.h"

#define EPOCH "1970-01-01T00:00:00Z"

static void add_element(GString *out, const char *name, const char *text)
{
    g_autofree char *escaped = text_for_xml(text);
    g_string_append_printf(out, "<%s>%s</%s>\n", name, escaped, name);
}

static void add_link(GString *out, const char *relation, const char *address)
{
    g_autofree char *escaped = text_for_xml(address);
    g_string_append_printf(out, "<link rel=\"%s\" href=\"%s\"/>\n", relation, escaped);
}

static bool is_drift(const json_t *change)
{
    return g_strcmp0(json_get_text(change, "kind"), CHANGE_DRIFT) == 0;
}

static char *title_of(const json_t *change)
{
    const json_t *worst = json_array_get(json_object_get(change, "rows"), 0);
    g_autofree char *amount = units_format_move(worst, json_get_text(worst, "unit"));
    json_int_t others = json_get_integer(change, "count") - 1;
    g_autofree char *more = others ? g_strdup_printf(" and %lld more", others) : g_strdup("");

    return g_strdup_printf("%s%s: %s %s %s%s, %s %.10s", json_get_text(change, "status"),
                           is_drift(change) ? " slowly" : "", json_get_text(worst, "benchmark"),
                           json_get_text(worst, "metric"), amount, more,
                           json_get_integer(change, "suspects") == 1 ? "in" : "by",
                           json_get_text(json_object_get(change, "commit"), "commit"));
}

static char *content_of(const json_t *change)
{
    const char *title = json_get_text(json_object_get(change, "commit"), "title");
    GString *text = g_string_new(NULL);

    if (json_get_integer(change, "suspects") > 1)
        g_string_printf(text, "In the %lld commits after %.10s.\n",
                        json_get_integer(change, "suspects"), json_get_text(change, "since"));
    else if (title)
        g_string_printf(text, "%s\n", title);
    if (json_get_text(change, "review"))
        g_string_append_printf(text, "Review: %s\n", json_get_text(change, "review"));

    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(change, "rows"), i, row) {
        const char *unit = json_get_text(row, "unit");
        g_autofree char *before = units_format(json_get_number(row, "before"), unit);
        g_autofree char *after = units_format(json_get_number(row, "after"), unit);
        g_autofree char *amount = units_format_move(row, unit);
        g_string_append_printf(text, "\n%s %s: %s to %s (%s)", json_get_text(row, "benchmark"),
                               json_get_text(row, "metric"), before, after, amount);
    }
    return g_string_free(text, FALSE);
}

/* A drift is known by its start, since its end moves on. */
static void add_entry(GString *out, const json_t *change, const char *page)
{
    const json_t *commit = json_object_get(change, "commit");
    const char *hash = json_get_text(commit, "commit");
    g_autofree char *address = g_strconcat(page, "/commits/", hash, NULL);
    g_autofree char *environment =
        g_uri_escape_string(json_get_text(change, "environment"), NULL, FALSE);
    g_autofree char *id = g_strdup_printf("%s/commits/%s#%s-%s", page,
                                          is_drift(change) ? json_get_text(change, "since") : hash,
                                          json_get_text(change, "kind"), environment);
    g_autofree char *title = title_of(change), *content = content_of(change);

    g_string_append(out, "<entry>\n");
    add_element(out, "id", id);
    add_element(out, "title", title);
    add_element(out, "updated", json_get_text(commit, "time"));
    add_link(out, "alternate", address);
    add_element(out, "content", content);
    g_string_append(out, "</entry>\n");
}

char *news_write_feed(const json_t *changes, const char *project, const char *page,
                      const char *self)
{
    g_autoptr(GString) entries = g_string_new(NULL);
    const char *updated = EPOCH;

    size_t i;
    json_t *change;
    json_array_foreach(changes, i, change) {
        /* One that is still being narrowed down would come again under another commit. */
        const char *time = json_get_text(json_object_get(change, "commit"), "time");
        if (!time || !json_get_text(change, "status") || json_get_flag(change, "bisecting"))
            continue;

        updated = g_strcmp0(time, updated) > 0 ? time : updated;
        add_entry(entries, change, page);
    }

    g_autofree char *title = g_strdup_printf("Changes in the performance of %s", project);
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                                "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n"
                                "<author><name>tare</name></author>\n");
    add_element(out, "id", self);
    add_element(out, "title", title);
    add_element(out, "updated", updated);
    add_link(out, "self", self);
    add_link(out, "alternate", page);
    g_string_append(out, entries->str);
    return g_string_free(g_string_append(out, "</feed>\n"), FALSE);
}
