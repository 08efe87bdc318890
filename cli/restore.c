#include "cli/restore.h"

#include "cli/cli.h"
#include "cli/upload.h"

#include <stdio.h>
#include <string.h>

/* What a worker measured comes back as imported, and never stands in for its results. */
static bool restore_run(const Link *link, json_t *run, GBytes *line, GError **error)
{
    if (json_is_false(json_object_get(run, "imported"))) {
        g_autofree char *name = g_strconcat(json_get_text(run, "environment"), " (imported)", NULL);
        json_object_set_new(run, "environment", json_text(name));
    }

    g_autoptr(GString) path = upload_path(link, "tare", run);
    api_add_parameter(path, "base", json_get_text(run, "base"));
    api_add_parameter(path, "history",
                      json_is_false(json_object_get(run, "history")) ? "false" : NULL);
    g_autoptr(json_t) summary = upload_send(link, path->str, line, error);
    return summary;
}

static bool restore_setting(const Link *link, const json_t *item, GError **error)
{
    const json_t *rename = json_object_get(item, "rename"),
                 *series = json_object_get(item, "series");
    g_autoptr(GString) path = link_path(link, rename ? "/renames" : "/series");
    api_add_parameter(path, "benchmark", json_get_text(item, "benchmark"));
    api_add_parameter(path, "metric", json_get_text(item, "metric"));

    g_autoptr(json_t) reply =
        api_call(link->api,
                 &(Call){ rename ? "POST" : "PATCH", path->str, .json = rename ? rename : series,
                          .patience = CLIENT_PATIENCE },
                 error);
    return reply;
}

static bool check_end(const json_t *item, size_t runs, bool *has_ended, GError **error)
{
    const json_t *end = json_object_get(item, "end");
    *has_ended = end;
    return !end || (size_t)json_get_integer(end, "runs") == runs ||
           fail(error, ERROR_INVALID, "the export had %lld runs, and this file has %zu",
                json_get_integer(end, "runs"), runs);
}

/* With no link, it only reads. */
static bool restore_lines(const Link *link, GBytes *file, size_t *runs, GError **error)
{
    size_t size, number = 0;
    const char *text = g_bytes_get_data(file, &size);
    bool has_ended = false;
    *runs = 0;

    for (size_t start = 0, length; start < size; start += length + 1) {
        const char *end = memchr(text + start, '\n', size - start);
        length = end ? (size_t)(end - text) - start : size - start;
        number++;
        if (!memchr(text + start, '{', length))
            continue;

        g_autoptr(GBytes) line = g_bytes_new_from_bytes(file, start, length);
        g_autoptr(json_t) item = json_parse_bytes(line, error);
        bool is_run = json_object_get(item, "rows");
        *runs += is_run;

        if (!item || !check_end(item, *runs, &has_ended, error) ||
            (link && !has_ended && !json_is_object(json_object_get(item, "revision")) &&
             !(is_run ? restore_run(link, item, line, error)
                      : restore_setting(link, item, error)))) {
            g_prefix_error(error, "line %zu: ", number);
            return false;
        }
    }
    return has_ended || fail(error, ERROR_INVALID,
                             "truncated: the export's last line is missing; to send one run by "
                             "itself, give --commit");
}

GBytes *export_read(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? g_mapped_file_get_bytes(file) : cli_read_input(path, G_MAXINT32, error);
}

bool export_is_whole_project(GBytes *file)
{
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    const char *start = size ? memchr(text, '{', size) : NULL;
    if (!start)
        return false;

    g_autoptr(json_t) first =
        json_loadb(start, size - (start - text), JSON_DISABLE_EOF_CHECK, NULL);
    return json_object_get(first, "commit") || json_is_object(json_object_get(first, "revision")) ||
           json_object_get(first, "end");
}

int export_restore(const Link *link, GBytes *file, GError **error)
{
    size_t runs;
    if (!restore_lines(NULL, file, &runs, error) || !restore_lines(link, file, &runs, error))
        return EXIT_REFUSED;

    printf("Imported %zu run%s.\n", runs, runs == 1 ? "" : "s");
    return EXIT_PASSED;
}
