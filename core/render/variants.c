/* variants.c - the report's summaries: the geometric mean, and each variant's verdict. */
#include "core/render/sections.h"

#include "core/units.h"

const char *render_mean(Page *page, const json_t *report)
{
    const json_t *mean = json_object_get(report, "geometric_mean");
    if (!json_is_object(mean))
        return "";

    return page_format(page, " Over %s of %s, the geometric mean is %s.",
                       page_count(page, json_get_integer(mean, "rows"), "row"),
                       page_plain(page, json_get_text(mean, "metric")),
                       page_keep(page, units_format_percent(json_get_number(mean, "percent"))));
}

static Tone tone_of(const char *verdict)
{
    if (g_strcmp0(verdict, "regressed") == 0)
        return TONE_BAD;
    if (g_strcmp0(verdict, "improved") == 0)
        return TONE_GOOD;
    return g_strcmp0(verdict, "unchanged") == 0 ? TONE_NONE : TONE_DOUBTFUL;
}

void render_variants(Page *page, const json_t *report)
{
    static const Column columns[] = { { "variant", COLUMN_CODE }, { "verdict", COLUMN_TEXT } };
    Table table = table_start(columns, G_N_ELEMENTS(columns));

    size_t index;
    json_t *variant;
    json_array_foreach(json_object_get(report, "variants"), index, variant) {
        const char *verdict = json_get_text(variant, "verdict");
        table_add(page, &table, json_get_text(variant, "name"), TONE_NONE);
        table_add(page, &table, verdict, tone_of(verdict));
    }
    page_table(page, &table);
}
