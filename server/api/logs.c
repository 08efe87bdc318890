/* logs.c - take a revision's log from its workers, and give it to readers as it grows. */
#include "server/store/logs.h"
#include "core/fields.h"
#include "core/text.h"
#include "server/api/handlers.h"
#include "server/store/queue.h"

#define CHUNKS_IN_A_REPLY 500

Reply *lease_add_to_log(Request *request, GError **error)
{
    static const Field fields[] = {
        { "step", check_string, REQUIRED },
        { "text", check_string, REQUIRED },
        { 0 },
    };
    const char *name = request_capture(request, "chunk");
    if (!g_uuid_string_is_valid(name))
        return fail_null(error, ERROR_INVALID, "a chunk's name is a random UUID");
    if (!fields_check(request->json, fields, error))
        return NULL;

    Job job = queue_find(request->transaction, &request->token, request_capture(request, "lease"));
    if (job.state != JOB_RUNNING || !job.revision_id)
        return fail_null(error, ERROR_CONFLICT, "the lease holds no running revision");

    g_autofree char *step = field_caption(json_get_text(request->json, "step"));
    g_autofree char *text = text_printable(json_get_text(request->json, "text"));
    if (!store_add_log_chunk(request->transaction, job.revision_id, name, step, text))
        return fail_null(error, ERROR_TOO_LARGE, "the log is full");
    return reply_empty();
}

static Reply *show_as_text(const Request *request, gint64 after, LogState state)
{
    g_autoptr(json_t) chunks =
        store_list_log_chunks(request->transaction, request->revision_id, after, G_MAXINT64);
    GString *text = g_string_new(state.has_expired ? "[the log has expired]\n" : "");

    const char *last_step = NULL;
    size_t i;
    json_t *chunk;
    json_array_foreach(chunks, i, chunk) {
        const char *step = json_get_text(chunk, "step");
        if (g_strcmp0(step, last_step) != 0)
            g_string_append_printf(text, "%s==> %s\n", i ? "\n" : "", step);
        g_string_append(text, json_get_text(chunk, "text"));
        last_step = step;
    }

    Reply *reply = reply_text("text/plain; charset=utf-8", g_string_free(text, FALSE));
    return state.has_ended ? reply : reply_for_now(reply, TOPIC_END, request->revision_id);
}

static Reply *show_as_chunks(const Request *request, gint64 after, LogState state)
{
    json_t *chunks =
        store_list_log_chunks(request->transaction, request->revision_id, after, CHUNKS_IN_A_REPLY);
    size_t count = json_array_size(chunks);
    if (count > 0)
        after = json_get_integer(json_array_get(chunks, count - 1), "number");

    Reply *reply = reply_json(200, json_pack("{s:o, s:I, s:b, s:b}", "chunks", chunks, "after",
                                             (json_int_t)after, "ended",
                                             state.has_ended && count < CHUNKS_IN_A_REPLY,
                                             "expired", state.has_expired));
    return count || state.has_ended ? reply : reply_for_now(reply, TOPIC_LOG, request->revision_id);
}

Reply *log_show(Request *request, GError **error)
{
    gint64 after = 0;
    const char *format = NULL;
    if (!request_integer(request, "after", 0, &after, error) ||
        !request_choice(request, "format", (const char *[]){ "json", "text", NULL }, &format,
                        error))
        return NULL;

    LogState state = store_read_log_state(request->transaction, request->revision_id);
    return g_strcmp0(format, "text") == 0 ? show_as_text(request, after, state)
                                          : show_as_chunks(request, after, state);
}
