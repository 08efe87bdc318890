#include "worker/lease.h"

#include "core/labels.h"
#include "worker/client/pause.h"

/* Under the minute for which proxies commonly let a request be. */
#define POLL_SECONDS 25
#define RENEWALS_PER_TERM 3

/* A server that is stopping holds no reply, and is not to be flooded. */
#define SHORTEST_POLL (100 * G_TIME_SPAN_MILLISECOND)

struct Lease {
    Api *api;
    const Shift *shift;
    char *path;
    json_t *job;

    Api *renewing;
    GThread *renewer, *watcher;
    atomic_bool canceled;
};

static bool is_lost(const GError *error)
{
    ErrorKind kind = error_kind(error);
    return kind == ERROR_CONFLICT || kind == ERROR_UNAUTHORIZED || kind == ERROR_CANCELED;
}

static void *keep_renewing(void *data)
{
    Lease *lease = data;
    g_autofree char *path = g_strconcat(lease->path, "/renewal", NULL);
    g_autofree char *draining = g_strconcat(path, "?draining=true", NULL);
    int term = json_get_integer(lease->job, "lease_seconds");
    int interval = CLAMP(term / RENEWALS_PER_TERM, 1, POLL_SECONDS);

    /* A server that has frozen is given up while another can still renew the lease. */
    Call call = { "PUT", path, .wait = interval, .lateness = interval, .patience = FOR_EVER };

    do {
        call.path = *lease->shift->drain ? draining : path;
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) reply = api_fetch(lease->renewing, &call, &error);
        if (!reply)
            lease->canceled = true;
    } while (pause_unless(&lease->canceled, SHORTEST_POLL));
    return NULL;
}

/* Those who do the work heed a single flag. */
static void *pass_on_stop(void *data)
{
    Lease *lease = data;

    while (pause_unless(&lease->canceled, 20 * G_TIME_SPAN_MILLISECOND))
        if (*lease->shift->stop)
            lease->canceled = true;
    return NULL;
}

static json_t *poll_for_job(Lease *lease, const char *environments, GError **error)
{
    g_autofree char *labels = labels_print(lease->shift->labels);
    g_autoptr(GString) path = g_string_new(lease->path);
    api_add_parameter(path, "worker", lease->shift->name);
    api_add_parameter(path, "labels", *labels ? labels : NULL);
    api_add_parameter(path, "environments", environments);

    g_autoptr(Api) api = api_copy(lease->api, lease->shift->drain);
    Call call = { "PUT", path->str, .wait = POLL_SECONDS, .patience = FOR_EVER };

    for (;;) {
        gint64 earliest_next = g_get_monotonic_time() + SHORTEST_POLL;
        json_t *job = api_call(api, &call, error);
        if (!json_is_null(job))
            return job;
        if (!pause_unless(lease->shift->drain, earliest_next - g_get_monotonic_time()))
            return fail_null(error, ERROR_CANCELED, "stopped");
    }
}

Lease *lease_wait(Api *api, const Shift *shift, const char *environments, GError **error)
{
    g_autofree char *name = g_uuid_string_random();

    g_autoptr(Lease) lease = g_new0(Lease, 1);
    lease->api = api;
    lease->shift = shift;
    lease->path = g_strconcat("/leases/", name, NULL);

    if (!(lease->job = poll_for_job(lease, environments, error)) ||
        !(lease->renewing = api_new(&shift->endpoint, &lease->canceled, error)))
        return NULL;

    lease->renewer = g_thread_new("renewer", keep_renewing, lease);
    lease->watcher = g_thread_new("watcher", pass_on_stop, lease);
    return g_steal_pointer(&lease);
}

void lease_free(Lease *lease)
{
    lease->canceled = true;
    g_clear_pointer(&lease->renewer, g_thread_join);
    g_clear_pointer(&lease->watcher, g_thread_join);
    g_clear_pointer(&lease->renewing, api_free);

    /* Even with no job in hand, since one may have been on its way. If this fails, it expires. */
    g_autoptr(GBytes) reply = api_fetch(lease->api, &(Call){ "DELETE", .path = lease->path }, NULL);

    json_decref(lease->job);
    g_free(lease->path);
    g_free(lease);
}

const json_t *lease_job(const Lease *lease)
{
    return lease->job;
}

const json_t *lease_labels(const Lease *lease)
{
    return lease->shift->labels;
}

const atomic_bool *lease_canceled(const Lease *lease)
{
    return &lease->canceled;
}

Api *lease_connect(const Lease *lease)
{
    return api_copy(lease->api, &lease->canceled);
}

const char *lease_path(const Lease *lease)
{
    return lease->path;
}

static GBytes *fetch(Lease *lease, Call call, const char *part, GError **error)
{
    g_autofree char *path = g_strconcat(lease->path, "/", part, NULL);
    call.path = path;

    g_autoptr(GError) cause = NULL;
    GBytes *reply = api_fetch(lease->api, &call, &cause);
    if (reply)
        return reply;

    if (is_lost(cause)) {
        lease->canceled = true;
        cause->code = ERROR_CANCELED;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

GBytes *lease_get(Lease *lease, const char *part, int patience, GError **error)
{
    return fetch(lease, (Call){ "GET", .patience = patience }, part, error);
}

bool lease_put(Lease *lease, const char *part, const json_t *body, int patience, GError **error)
{
    g_autoptr(GBytes) reply =
        fetch(lease, (Call){ "PUT", .json = body, .patience = patience }, part, error);
    return reply;
}
