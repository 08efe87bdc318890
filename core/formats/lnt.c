/* lnt.c - LNT's reports. Version 2 has an object for each test, with a member for each metric;
 * version 1 has an entry named TAG.test.metric for each of those. lit's results, which LNT makes
 * its reports from, have the metrics in an object of their own. Times are in seconds. */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

#include <string.h>

typedef struct {
    const char *version_1, *version_2, *status, *metric;
} Field;

static const Field fields[] = {
    { "exec", "execution_time", "execution_status", METRIC_WALL_TIME },
    { "compile", "compile_time", "compile_status", "compile_time" },
    { "mem", "mem_bytes", "mem_status", METRIC_MAX_RSS },
    { "wall", "wall_time", "wall_status", METRIC_WALL_TIME },
    { "user", "user_time", "user_status", "user_time" },
    { "sys", "sys_time", "sys_status", "sys_time" },
    { NULL, "size_bytes", "size_status", "size_bytes" },
};

static const char *metric_of(const char *key)
{
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++)
        if (g_strcmp0(key, field->version_1) == 0 || g_str_equal(key, field->version_2) ||
            g_str_equal(key, field->status))
            return field->metric;
    return key;
}

static bool is_result(const char *key)
{
    static const char *const others[] = { "name", "id", "hash", "profile", NULL };
    return !g_strv_contains(others, key) && !g_str_has_suffix(key, "_id");
}

static bool is_failure(const json_t *status)
{
    size_t count = json_is_array(status) ? json_array_size(status) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *code = json_is_array(status) ? json_array_get(status, i) : status;
        if (!json_is_null(code) && document_number(code, 1).value != 0)
            return true;
    }
    return false;
}

static void read_values(const char *test, const char *metric, bool is_status, const json_t *values,
                        Notebook *notebook)
{
    if (!is_result(metric))
        return;

    bool is_time = g_str_has_suffix(metric, "_time");
    Entry entry = { .benchmark = test, .metric = metric, .unit = is_time ? "ns" : NULL };
    if (!is_status)
        document_add_samples(notebook, entry, values, is_time ? 1e9 : 1);
    else if (is_failure(values))
        notebook_fail(notebook, test, metric);
}

static bool read_version_1(const json_t *test, const char *tag, Notebook *notebook)
{
    const char *whole = json_get_text(test, "Name");
    if (!whole)
        return false;

    size_t tag_length = tag ? strlen(tag) : strcspn(whole, ".");
    bool has_tag = (!tag || g_str_has_prefix(whole, tag)) && whole[tag_length] == '.';
    g_autofree char *name = g_strdup(has_tag ? whole + tag_length + 1 : whole);

    bool is_status = word_cut_suffix(name, ".status");
    char *dot = strrchr(name, '.');
    if (!dot)
        return false;

    *dot = '\0';
    read_values(name, metric_of(dot + 1), is_status, json_object_get(test, "Data"), notebook);
    return true;
}

/* Its "elapsed" is lit's own time for the test, with all that lit does around it. */
static void read_lit(const json_t *test, const char *name, Notebook *notebook)
{
    static const char *const failures[] = {
        "FAIL", "NOEXE", "UNRESOLVED", "TIMEOUT", "XPASS", NULL
    };
    if (g_strv_contains(failures, json_get_text(test, "code")))
        notebook_fail(notebook, name, NULL);

    const char *key;
    json_t *values;
    json_object_foreach(json_object_get(test, "metrics"), key, values)
        read_values(name, g_str_equal(key, "exec_time") ? METRIC_WALL_TIME : key, false, values,
                    notebook);
}

static bool read_version_2(json_t *test, Notebook *notebook)
{
    const char *name = json_get_text(test, "name"), *key;
    if (!name)
        return false;

    if (json_get_text(test, "code")) {
        read_lit(test, name, notebook);
        return true;
    }

    json_t *values;
    json_object_foreach(test, key, values) {
        /* A suite may have both, and they are not samples of one thing. */
        bool is_second_time =
            g_str_has_prefix(key, "execution_") && json_object_get(test, "wall_time");
        bool is_status = g_str_has_suffix(key, "_status");

        g_autofree char *metric = g_strdup(is_second_time ? "execution_time" : metric_of(key));
        word_cut_suffix(metric, "_status");
        read_values(name, metric, is_status, values, notebook);
    }
    return true;
}

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    const json_t *run = json_object_get(document.root, "Run");
    const char *tag = json_get_text(json_object_get(run, "Info"), "tag");

    size_t i;
    json_t *test;
    json_array_foreach(json_object_get(document.root, "Tests"), i, test)
        if (!read_version_1(test, tag, notebook))
            return fail(error, ERROR_INVALID, "test %zu is not named TAG.test.metric", i + 1);

    json_array_foreach(json_object_get(document.root, "tests"), i, test)
        if (!read_version_2(test, notebook))
            return fail(error, ERROR_INVALID, "test %zu has no name", i + 1);
    return true;
}

bool parse_lnt(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = {
        .marks = { "\"Tests\"", "\"tests\"", "\"format_version\"" },
        .read = read_document,
    };
    return documents_read(input.text, &kind, notebook, error);
}
