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

static void read_result(const json_t *result, const char *name, Ledger *ledger)
{
    Entry wall = { .benchmark = name, .metric = METRIC_WALL_TIME, .iterations = 1 };
    if (!document_add_samples(ledger, wall, json_object_get(result, "times"), 1e9)) {
        const json_t *median = json_object_get(result, "median");
        wall.iterations = 0;
        document_add_samples(ledger, wall, median ? median : json_object_get(result, "mean"), 1e9);
    }

    Entry cpu = { .benchmark = name, .metric = METRIC_CPU_TIME };
    cpu.number.value = document_number(json_object_get(result, "user"), 1e9).value +
                       document_number(json_object_get(result, "system"), 1e9).value;
    ledger_add(ledger, cpu);

    Entry memory = { .benchmark = name, .metric = "memory_usage_byte" };
    document_add_samples(ledger, memory, json_object_get(result, memory.metric), 1);

    if (!always_succeeded(result))
        ledger_fail(ledger, name, NULL);
}

static bool read_document(Document document, Ledger *ledger, GError **error)
{
    size_t i;
    json_t *result;
    json_array_foreach(json_object_get(document.root, "results"), i, result) {
        const char *command = json_get_text(result, "command");
        if (!command)
            return fail(error, ERROR_INVALID, "result %zu has no command", i + 1);

        /* One command line can run several times, each with its own parameters or preparation. */
        g_autofree char *place = g_strdup_printf("%zu", i);
        read_result(result, ledger_name_apart(ledger, command, place), ledger);
    }
    return true;
}

bool parse_hyperfine(Input input, Ledger *ledger, GError **error)
{
    static const DocumentKind kind = { .marks = { "\"results\"" }, .read = read_document };
    return documents_read(input.text, &kind, ledger, error);
}
