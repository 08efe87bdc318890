/* manifests.c - the submodules and locked dependencies that the patch changes. */
#include "core/render/sections.h"

#include <string.h>

#define MAX_ROWS 30
#define MAX_COMMITS 10
#define SHORT_ID 12

static const char *show_version(Page *page, const json_t *entry, const char *key)
{
    const char *version = json_get_text(entry, key);
    if (!version || g_strcmp0(json_get_text(entry, "kind"), "submodule") != 0)
        return version ? version : "-";
    return page_format(page, "%.*s%s", SHORT_ID, version, version + strcspn(version, "-"));
}

static void add_entry(Page *page, Table *table, const json_t *entry)
{
    bool is_submodule = g_strcmp0(json_get_text(entry, "kind"), "submodule") == 0;

    table_add(page, table, json_get_text(entry, "name"), TONE_NONE);
    table_add(page, table, is_submodule ? "submodule" : json_get_text(entry, "file"), TONE_NONE);
    table_add(page, table, json_get_text(entry, "change"), TONE_NONE);
    table_add(page, table, show_version(page, entry, "from"), TONE_NONE);
    table_add(page, table, show_version(page, entry, "to"), TONE_NONE);
}

static void render_commits(Page *page, const json_t *entry)
{
    const json_t *commits = json_object_get(entry, "commits");
    size_t count = json_array_size(commits) + json_get_integer(entry, "more_commits");
    if (count == 0)
        return;

    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < MIN(json_array_size(commits), MAX_COMMITS); i++) {
        const json_t *commit = json_array_get(commits, i);
        bool is_lost = g_strcmp0(json_get_text(commit, "side"), "base") == 0;
        g_string_append_printf(lines, "%c %.*s %s\n", is_lost ? '-' : '+', SHORT_ID,
                               json_get_text(commit, "commit"), json_get_text(commit, "subject"));
    }
    if (count > MAX_COMMITS)
        g_string_append_printf(lines, "and %zu more\n", count - MAX_COMMITS);

    page_paragraph(page, "%s moves by %s:", page_code(page, json_get_text(entry, "name")),
                   page_count(page, count, "commit"));
    page_block(page, lines->str);
}

void render_manifests(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "dependency", COLUMN_CODE }, { "in", COLUMN_CODE }, { "change", COLUMN_TEXT },
        { "from", COLUMN_CODE },       { "to", COLUMN_CODE },
    };

    const json_t *entries = json_object_get(report, "manifests");
    size_t count = json_array_size(entries), shown = MIN(count, MAX_ROWS);
    if (count == 0)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < shown; i++)
        add_entry(page, &table, json_array_get(entries, i));

    page_start_section(page, "Dependencies", false);
    page_table(page, &table);
    if (count > shown)
        page_paragraph(page, "The JSON report has the other %zu.", count - shown);
    for (size_t i = 0; i < shown; i++)
        render_commits(page, json_array_get(entries, i));
    page_end_section(page);
}
