#include "worker/reader/services.h"

#include <limits.h>
#include <string.h>

static const Session *side_of(const Question *question, const Message *call)
{
    guint64 side = json_get_integer(call->json, "side");
    return side < G_N_ELEMENTS(question->sides) ? question->sides[side] : NULL;
}

static void give_question(const Question *question, const Message *call G_GNUC_UNUSED,
                          Message *reply)
{
    reply->json = json_pack("{ss sO*}", "name", question->name, "facts", question->facts);
}

static void give_paper(const Question *question, const Message *call, Message *reply)
{
    guint64 index = json_get_integer(call->json, "index");
    if (index < MAX_PAPERS && question->papers[index])
        reply->bytes = g_bytes_ref(question->papers[index]);
}

static void open_file(const Question *question, const Message *call, Message *reply)
{
    const Session *side = side_of(question, call);
    g_autofree char *path = wire_unpack_text(json_object_get(call->json, "path"));
    if (side && path && strlen(path) < PATH_MAX)
        reply->file = session_open(side, path);
}

static bool list_file(const char *path, const struct stat *status G_GNUC_UNUSED, void *paths)
{
    g_string_append_len(paths, path, (gssize)strlen(path) + 1);
    return true;
}

static void list_checkout(const Question *question, const Message *call, Message *reply)
{
    const Session *side = side_of(question, call);
    GString *paths = g_string_new(NULL);
    if (side)
        stack_walk(&side->stack, CHECKOUT_INSIDE, list_file, paths);
    reply->bytes = g_string_free_to_bytes(paths);
}

static void run_command(const Question *question, const Message *call, Message *reply)
{
    const Session *side = side_of(question, call);
    g_auto(GStrv) arguments = wire_unpack_texts(json_object_get(call->json, "arguments"));
    if (!side || !side->launcher.run || !*arguments)
        return;

    Launch launch = { .arguments = (const char *const *)arguments,
                      .input = g_bytes_get_data(call->bytes, NULL) };
    g_auto(Ending) ending = { 0 };
    g_autoptr(GError) error = NULL;

    if (side->launcher.run(&side->launcher, &launch, &ending, &error))
        reply->json = json_pack("{si sb so}", "status", ending.status, "was_stopped",
                                ending.was_stopped, "failure", json_text(ending.failure));
    else
        reply->json =
            json_pack("{si so}", "kind", error_kind(error), "error", json_text(error->message));
}

void services_reply(const Question *question, const Message *call, Message *reply)
{
    static const struct {
        const char *name;
        void (*serve)(const Question *question, const Message *call, Message *reply);
    } services[] = {
        { "question", give_question }, { "paper", give_paper }, { "open", open_file },
        { "list", list_checkout },     { "run", run_command },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        if (g_strcmp0(json_get_text(call->json, "call"), services[i].name) == 0)
            services[i].serve(question, call, reply);

    if (!reply->json && question->serve)
        reply->json = question->serve(question->data, call->json);
    if (!reply->json)
        reply->json = json_object();
}
