/* hyperfine.c - what hyperfine --export-json writes. Its times are in seconds. */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

/* The code of a run that a signal ended is null. */
static bool always_succeeded(const json_t *result)
{
    size_t i;
    json_t *code;
    json_array_foreach(json_object_get(result, "exit_codes"), i, code)
        if (document_number(code, 1).value != 0)
            return false;
    return true;
}

static void read_result(const json_t *result, const char *name, Notebook *notebook)
{
    Entry wall = { .benchmark = name, .metric = METRIC_WALL_TIME, .iterations = 1 };
    if (!document_add_samples(notebook, wall, json_object_get(result, "times"), 1e9)) {
        const json_t *median = json_object_get(result, "median");
        wall.iterations = 0;
        document_add_samples(notebook, wall, median ? median : json_object_get(result, "mean"),
                             1e9);
    }

    Entry cpu = { .benchmark = name, .metric = METRIC_CPU_TIME };
    cpu.number.value = document_number(json_object_get(result, "user"), 1e9).value +
                       document_number(json_object_get(result, "system"), 1e9).value;
    notebook_add(notebook, cpu);

    Entry memory = { .benchmark = name, .metric = "memory_usage_byte" };
    document_add_samples(notebook, memory, json_object_get(result, memory.metric), 1);

    if (!always_succeeded(result))
        notebook_fail(notebook, name, NULL);
}

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    size_t i;
    json_t *result;
    json_array_foreach(json_object_get(document.root, "results"), i, result) {
        const char *command = json_get_text(result, "command");
        if (!command)
            return fail(error, ERROR_INVALID, "result %zu has no command", i + 1);

        /* One command line can run several times, each with its own parameters or preparation. */
        g_autofree char *place = g_strdup_printf("%zu", i);
        read_result(result, notebook_name_apart(notebook, command, place), notebook);
    }
    return true;
}

bool parse_hyperfine(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = { .marks = { "\"results\"" }, .read = read_document };
    return documents_read(input.text, &kind, notebook, error);
}
