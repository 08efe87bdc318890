#include "worker/leased_log.h"

/* A log is worth a restart of the server, but no more. */
#define PATIENCE 60

static bool send_chunk(void *data, const char *step, const char *lines)
{
    const LeasedLog *log = data;
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *path = g_strconcat(log->lease_path, "/log/", name, NULL);
    g_autoptr(json_t) chunk = json_pack("{s:o, s:s}", "step", json_text(step), "text", lines);

    g_autoptr(GBytes) reply =
        api_fetch(log->api, &(Call){ "PUT", path, .json = chunk, .patience = PATIENCE }, NULL);
    return reply;
}

LeasedLog *leased_log_start(const Lease *lease)
{
    LeasedLog *log = g_new(LeasedLog, 1);
    log->api = lease_connect(lease);
    log->lease_path = lease_path(lease);

    const json_t *credentials = json_object_get(lease_job(lease), "credentials");
    const char *secrets[] = { api_token(log->api), json_get_text(credentials, "password"), NULL };
    log->transcript = transcript_new(send_chunk, log, secrets);
    return log;
}

void leased_log_end(LeasedLog *log)
{
    transcript_free(log->transcript);
    api_free(log->api);
    g_free(log);
}
