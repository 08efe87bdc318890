/* bencher.c - Bencher Metric Format: { benchmark: { measure: { "value": 1.5 } } }. */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

static bool read_document(Document document, Notebook *notebook, GError **error G_GNUC_UNUSED)
{
    const char *benchmark, *name;
    json_t *measures, *measure;

    json_object_foreach(document.root, benchmark, measures) {
        json_object_foreach(measures, name, measure) {
            bool is_time = g_ascii_strcasecmp(name, "latency") == 0;
            Entry entry = { .benchmark = benchmark, .metric = is_time ? METRIC_WALL_TIME : name };
            document_add_samples(notebook, entry, json_object_get(measure, "value"), 1);
        }
    }
    return true;
}

bool parse_bencher(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = { .marks = { "\"value\"" }, .read = read_document };
    return documents_read(input.text, &kind, notebook, error);
}
