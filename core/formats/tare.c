/* tare.c - tare's own: a line of `tare export`. Each row says its unit and direction. */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

#include <math.h>

/* Returns what to multiply by. */
static double normalise(const char **unit)
{
    static const struct {
        const char *name;
        double bytes;
    } sizes[] = {
        { "B", 1 },    { "kB", 1e3 },     { "KB", 1e3 },     { "MB", 1e6 },
        { "GB", 1e9 }, { "KiB", 0x1p10 }, { "MiB", 0x1p20 }, { "GiB", 0x1p30 },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (g_str_equal(*unit, sizes[i].name)) {
            *unit = "bytes";
            return sizes[i].bytes;
        }
    }

    double nanoseconds = word_nanoseconds(*unit);
    *unit = isnan(nanoseconds) ? *unit : "ns";
    return isnan(nanoseconds) ? 1 : nanoseconds;
}

static bool read_row(const json_t *row, Notebook *notebook)
{
    const char *stated = json_get_text(row, "better");
    g_autofree char *better = stated ? g_strstrip(g_ascii_strdown(stated, -1)) : NULL;
    Entry entry = {
        .benchmark = json_get_text(row, "benchmark"),
        .metric = json_get_text(row, "metric"),
        .unit = json_get_text(row, "unit"),
        .better = better,
        .number.step = json_get_number(row, "resolution"),
    };
    const json_t *samples = json_object_get(row, "samples"), *value = json_object_get(row, "value");
    if (!entry.benchmark || !entry.metric ||
        !(json_is_array(samples) || !isnan(document_number(value, 1).value)) ||
        (better && !g_str_equal(better, "lower") && !g_str_equal(better, "higher")))
        return false;

    double factor = entry.unit ? normalise(&entry.unit) : 1;
    entry.number.step *= factor;

    for (size_t i = 0; i < MAX(json_array_size(samples), 1); i++) {
        const json_t *sample = json_is_array(samples) ? json_array_get(samples, i) : value;
        entry.number.value = document_number(sample, factor).value;
        notebook_add(notebook, entry);
    }
    return true;
}

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    if (!notebook_is_empty(notebook))
        return fail(error, ERROR_INVALID,
                    "an upload holds one run; 'tare import --from tare' sends each of an export");

    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document.root, "rows"), i, item)
        if (!read_row(item, notebook))
            return fail(error, ERROR_INVALID,
                        "row %zu needs a benchmark, a metric, and samples or a value; its 'better' "
                        "is lower or higher",
                        i + 1);

    /* Its other metrics stay. */
    json_array_foreach(json_object_get(document.root, "failed"), i, item)
        if (json_is_string(item))
            notebook_fail(notebook, json_string_value(item), " ");
    return true;
}

bool parse_tare(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = { .marks = { "\"rows\"" }, .read = read_document };
    return documents_read(input.text, &kind, notebook, error);
}
