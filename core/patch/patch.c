/* patch.c - from saved bytes to a series: unwrap them, read the messages, and put those in order.
 */
#include "core/patch/reader.h"
#include "core/strings.h"

#include <string.h>

static void step_free(PatchStep *step)
{
    g_free(step->title);
    g_ptr_array_unref(step->files);
    g_free(step);
}

void patch_free(Patch *patch)
{
    g_free(patch->title);
    g_free(patch->review);
    g_free(patch->base_commit);
    g_ptr_array_unref(patch->steps);
    g_free(patch);
}

static Span without_byte_order_mark(Span text)
{
    text.at += byte_order_mark_length(text.at, span_length(text));
    return text;
}

/* Gerrit serves patches so. No diff can be mistaken for it, since every diff has a dash. */
static bool is_all_base64(Span text)
{
    for (const char *at = text.at; at < text.end; at++)
        if (!g_ascii_isalnum(*at) && !g_ascii_isspace(*at) && *at != '+' && *at != '/' &&
            *at != '=')
            return false;
    return true;
}

static bool has_diff(const Message *message)
{
    return message->files->len > 0;
}

static bool check_messages(const GPtrArray *messages, const GPtrArray *series, GError **error)
{
    if (series->len > PATCH_MAX_STEPS)
        return fail(error, ERROR_TOO_LARGE, "the series has more than %d patches", PATCH_MAX_STEPS);

    guint files = 0;
    for (guint i = 0; i < messages->len; i++) {
        const Message *message = messages->pdata[i];
        if ((files += message->files->len) > PATCH_MAX_FILES)
            return fail(error, ERROR_TOO_LARGE,
                        "the patch has more than %d files; push a ref instead", PATCH_MAX_FILES);
        if (message->is_merge && !has_diff(message))
            return fail(error, ERROR_INVALID,
                        "the log holds a merge without its diff; send one diff of the whole range");
        if (message->is_reply && has_diff(message) && series->len > 1)
            return fail(error, ERROR_INVALID,
                        "a reply in the mailbox holds a diff of its own; send only the series");
    }
    return true;
}

static bool has_number(const GPtrArray *series, guint number)
{
    for (guint i = 0; i < series->len; i++)
        if (((const Message *)series->pdata[i])->number == number)
            return true;
    return false;
}

/* The start or the end of a series may be left out on purpose, but hardly its middle. */
static bool check_numbers(const GPtrArray *messages, const GPtrArray *series, GError **error)
{
    for (guint i = 0; i < messages->len; i++) {
        const Message *message = messages->pdata[i];
        if (message->number > 0 && !message->is_reply && !has_number(series, message->number))
            return fail(error, ERROR_INVALID, "patch %u of %u holds no diff in plain text",
                        message->number, message->total);
    }

    for (guint i = 1; i < series->len; i++) {
        const Message *before = series->pdata[i - 1], *after = series->pdata[i];
        if (before->total == after->total && before->number + 1 < after->number)
            return fail(error, ERROR_INVALID, "the series lacks patch %u of %u", before->number + 1,
                        before->total);
    }
    return true;
}

/* A mailbox holds a series in the order that its mails arrived. */
static bool is_one_numbered_series(const GPtrArray *series)
{
    const Message *first = series->pdata[0];
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < series->len; i++) {
        const Message *message = series->pdata[i];
        if (message->total == 0 || message->total != first->total ||
            !g_hash_table_add(numbers, GUINT_TO_POINTER(message->number)))
            return false;
    }
    return true;
}

static int compare_numbers(const void *a, const void *b)
{
    return (int)(*(Message *const *)a)->number - (int)(*(Message *const *)b)->number;
}

static bool is_same_id(const char *a, const char *b)
{
    return a && b && (g_str_has_prefix(a, b) || g_str_has_prefix(b, a));
}

/* git log begins with the newest commit, unless told otherwise. Blob ids show which it was. */
static bool is_log_from_newest(const GPtrArray *series)
{
    g_autoptr(GHashTable) files_above = g_hash_table_new(g_str_hash, g_str_equal);
    int votes = 0;

    for (guint i = 0; i < series->len; i++) {
        const Message *message = series->pdata[i];
        if (!message->is_from_log)
            return false;

        for (guint j = 0; j < message->files->len; j++) {
            PatchFile *file = message->files->pdata[j];
            const PatchFile *above = g_hash_table_lookup(files_above, file->old_name);
            if (!above)
                above = g_hash_table_lookup(files_above, file->new_name);
            if (above)
                votes += is_same_id(above->old_id, file->new_id) -
                         is_same_id(above->new_id, file->old_id);
        }
        for (guint j = 0; j < message->files->len; j++) {
            PatchFile *file = message->files->pdata[j];
            g_hash_table_insert(files_above, file->old_name, file);
            g_hash_table_insert(files_above, file->new_name, file);
        }
    }
    return votes >= 0;
}

static void put_in_order(GPtrArray *series)
{
    if (is_one_numbered_series(series)) {
        g_ptr_array_sort(series, compare_numbers);
    } else if (is_log_from_newest(series)) {
        for (guint i = 0; i < series->len / 2; i++) {
            void *newer = series->pdata[i];
            series->pdata[i] = series->pdata[series->len - 1 - i];
            series->pdata[series->len - 1 - i] = newer;
        }
    }
}

static void keep_first(char **field, const char *value)
{
    if (!*field)
        *field = g_strdup(value);
}

/* A cover letter titles the series, else its first patch. Its last patch names the review, since
 * that is the one whose tree is weighed. */
static void describe(Patch *patch, const GPtrArray *messages, const GPtrArray *series)
{
    for (guint i = series->len; i-- > 0;)
        keep_first(&patch->review, ((const Message *)series->pdata[i])->review);

    for (guint i = 0; i < messages->len; i++) {
        const Message *message = messages->pdata[i];
        if (message->is_reply && !has_diff(message))
            continue;
        if (!has_diff(message) && !message->is_from_log && message->number == 0)
            keep_first(&patch->title, message->title);
        keep_first(&patch->review, message->review);
        keep_first(&patch->base_commit, message->base_commit);
        patch->has_prerequisites |= message->has_prerequisites;
    }
    keep_first(&patch->title, ((const Message *)series->pdata[0])->title);
}

/* git diff --no-index names a new file twice by its new folder, which looks like a path. */
static void spread_doubt(GPtrArray *files)
{
    bool has_doubt = false;
    for (guint i = 0; i < files->len; i++) {
        const PatchFile *file = files->pdata[i];
        has_doubt |= file->is_from_git && !file->names_are_paths;
    }
    for (guint i = 0; has_doubt && i < files->len; i++)
        ((PatchFile *)files->pdata[i])->names_are_paths = false;
}

static Patch *patch_new(const GPtrArray *messages, const GPtrArray *series)
{
    Patch *patch = g_new0(Patch, 1);
    patch->steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    describe(patch, messages, series);

    for (guint i = 0; i < series->len; i++) {
        const Message *message = series->pdata[i];
        spread_doubt(message->files);

        PatchStep *step = g_new(PatchStep, 1);
        *step = (PatchStep){ g_strdup(message->title), g_ptr_array_ref(message->files) };
        g_ptr_array_add(patch->steps, step);
    }
    return patch;
}

static Patch *parse_text(Span text, GError **error)
{
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func((GDestroyNotify)message_free);
    if (!patch_check_is_text(text, error) ||
        !patch_read_mails(text, (Envelope){ 0 }, messages, error))
        return NULL;

    g_autoptr(GPtrArray) series = g_ptr_array_new();
    for (guint i = 0; i < messages->len; i++)
        if (has_diff(messages->pdata[i]))
            g_ptr_array_add(series, messages->pdata[i]);

    if (!check_messages(messages, series, error))
        return NULL;
    if (series->len == 0) {
        patch_fail_without_diff(text, error);
        return NULL;
    }
    put_in_order(series);
    return check_numbers(messages, series, error) ? patch_new(messages, series) : NULL;
}

Patch *patch_parse(GBytes *saved, GError **error)
{
    size_t size = g_bytes_get_size(saved);
    if (size > PATCH_MAX_SIZE)
        return fail_null(error, ERROR_TOO_LARGE, "the patch is larger than %zu MiB",
                         PATCH_MAX_SIZE >> 20);

    const char *bytes = size > 0 ? g_bytes_get_data(saved, NULL) : "";
    Span text = without_byte_order_mark((Span){ bytes, bytes + size });
    g_autoptr(GString) decoded = is_all_base64(text) ? patch_decode_base64(text) : NULL;
    return parse_text(decoded ? without_byte_order_mark(span_of(decoded)) : text, error);
}
