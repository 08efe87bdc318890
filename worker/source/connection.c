/* connection.c - libgit2 1.5 has no time-outs, so a watchdog interrupts its blocked calls with a
 * signal once the remote has been silent for too long, or the fetch is canceled. */
#include "worker/source/connection.h"

#include "core/text.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#define DEFAULT_PATIENCE 120
#define WATCH_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

/* Ignored by default, and used by nothing else here. */
#define INTERRUPTION SIGURG

struct Connection {
    const Remote *remote;
    git_remote *handle;
    git_fetch_options options;
    guint logins_tried;
    bool is_login_refused;

    pthread_t owner;
    GThread *watchdog;
    GAsyncQueue *closing;
    _Atomic gint64 last_heard;
};

static guint patience_of(const Remote *remote)
{
    return remote->patience ? remote->patience : DEFAULT_PATIENCE;
}

static bool is_canceled(const Connection *connection)
{
    return connection->remote->canceled && *connection->remote->canceled;
}

static bool is_stalled(const Connection *connection)
{
    gint64 silence = g_get_monotonic_time() - connection->last_heard;
    return silence > patience_of(connection->remote) * G_TIME_SPAN_SECOND;
}

static void *watch(void *data)
{
    Connection *connection = data;
    while (!g_async_queue_timeout_pop(connection->closing, WATCH_INTERVAL))
        if (is_canceled(connection) || is_stalled(connection))
            pthread_kill(connection->owner, INTERRUPTION);
    return NULL;
}

static void on_interruption(int signal G_GNUC_UNUSED)
{
}

static void start_watchdog(Connection *connection)
{
    sigaction(INTERRUPTION, &(struct sigaction){ .sa_handler = on_interruption }, NULL);
    connection->owner = pthread_self();
    connection->last_heard = g_get_monotonic_time();
    connection->closing = g_async_queue_new();
    connection->watchdog = g_thread_new("fetch watchdog", watch, connection);
}

static int note_progress(Connection *connection)
{
    connection->last_heard = g_get_monotonic_time();
    return is_canceled(connection) ? GIT_EUSER : 0;
}

static int on_text(const char *text G_GNUC_UNUSED, int length G_GNUC_UNUSED, void *connection)
{
    return note_progress(connection);
}

static int on_objects(const git_indexer_progress *progress G_GNUC_UNUSED, void *connection)
{
    return note_progress(connection);
}

/* The agent first, then each of the usual keys. */
static int next_ssh_key(Connection *connection, git_credential **credential, const char *user)
{
    const char *keys[] = { "id_ed25519", "id_ecdsa", "id_rsa" };
    if (connection->logins_tried == 0 && g_getenv("SSH_AUTH_SOCK")) {
        connection->logins_tried++;
        return git_credential_ssh_key_from_agent(credential, user);
    }

    for (guint i = MAX(connection->logins_tried, 1) - 1; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *path = g_build_filename(g_get_home_dir(), ".ssh", keys[i], NULL);
        connection->logins_tried = i + 2;
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return git_credential_ssh_key_new(credential, user, NULL, path, NULL);
    }
    connection->is_login_refused = true;
    return GIT_EAUTH;
}

static int on_login(git_credential **credential, const char *url G_GNUC_UNUSED,
                    const char *user_in_url, unsigned int kinds, void *data)
{
    Connection *connection = data;
    const Remote *remote = connection->remote;
    const char *user = remote->username ? remote->username : user_in_url ? user_in_url : "git";

    if (kinds & GIT_CREDENTIAL_USERNAME)
        return git_credential_username_new(credential, user);

    /* A server may ask again for each request, but soon means that the password is wrong. */
    if ((kinds & GIT_CREDENTIAL_USERPASS_PLAINTEXT) && remote->password &&
        connection->logins_tried++ < 3)
        return git_credential_userpass_plaintext_new(credential, user, remote->password);
    if (kinds & GIT_CREDENTIAL_SSH_KEY)
        return next_ssh_key(connection, credential, user_in_url ? user_in_url : user);

    connection->is_login_refused = true;
    return GIT_EAUTH;
}

static bool connection_fail(const Connection *connection, GError **error)
{
    g_autofree char *cause = g_strstrip(text_one_line(libgit2_cause()));
    g_autofree char *url = shown_name(connection->remote->url);
    int kind = git_error_last() ? git_error_last()->klass : GIT_ERROR_NONE;

    if (is_canceled(connection))
        return fail(error, ERROR_CANCELED, "the fetch was canceled");
    if (strstr(cause, "objectformat") || strstr(cause, "error parsing REF pkt-line"))
        return fail(error, ERROR_INVALID, "the repository %s uses SHA-256, which tare cannot read",
                    url);
    if (connection->is_login_refused)
        return fail(error, ERROR_UNAVAILABLE, "cannot fetch the repository %s: %s", url,
                    connection->logins_tried ? "it refused the credentials"
                                             : "it needs credentials, and the project has none");
    if (is_stalled(connection))
        return fail(error, ERROR_UNAVAILABLE,
                    "cannot fetch the repository %s: it has not answered for %u s", url,
                    patience_of(connection->remote));

    /* These come from a local path that does not exist, and from a shallow clone. */
    if (strstr(cause, "unsupported URL protocol"))
        return fail(error, ERROR_UNAVAILABLE,
                    "cannot fetch the repository %s: it is no folder, and no http, https, ssh or "
                    "git address",
                    url);
    if (kind == GIT_ERROR_ODB)
        return fail(error, ERROR_FAILED,
                    "cannot fetch the repository %s: %s; if it is a shallow or partial clone, "
                    "name a full one",
                    url, cause);

    bool is_our_fault = kind == GIT_ERROR_ZLIB || kind == GIT_ERROR_INDEXER;
    return fail(error, is_our_fault ? ERROR_FAILED : ERROR_UNAVAILABLE,
                "cannot fetch the repository %s: %s", url, cause);
}

static void set_options(Connection *connection)
{
    git_fetch_options *options = &connection->options;
    git_fetch_options_init(options, GIT_FETCH_OPTIONS_VERSION);
    options->callbacks.credentials = on_login;
    options->callbacks.sideband_progress = on_text;
    options->callbacks.transfer_progress = on_objects;
    options->callbacks.payload = connection;
    options->download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
    options->proxy_opts.type = GIT_PROXY_AUTO;

    /* A password must not follow a redirection to another host. */
    options->follow_redirects =
        connection->remote->password ? GIT_REMOTE_REDIRECT_NONE : GIT_REMOTE_REDIRECT_INITIAL;
}

Connection *connection_open(Source *source, GError **error)
{
    g_autoptr(Connection) connection = g_new0(Connection, 1);
    connection->remote = source->remote;
    set_options(connection);
    start_watchdog(connection);

    git_remote_connect_options options = { .version = GIT_REMOTE_CONNECT_OPTIONS_VERSION };
    options.callbacks = connection->options.callbacks;
    options.proxy_opts = connection->options.proxy_opts;
    options.follow_redirects = connection->options.follow_redirects;

    /* Looking for insteadOf rules leaks 20 KB for each line of configuration in libgit2 1.5. */
    git_remote_create_options creation = {
        .version = GIT_REMOTE_CREATE_OPTIONS_VERSION,
        .repository = source->repository,
        .flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF,
    };

    if (git_remote_create_with_opts(&connection->handle, source->remote->url, &creation) ||
        git_remote_connect_ext(connection->handle, GIT_DIRECTION_FETCH, &options)) {
        connection_fail(connection, error);
        return NULL;
    }
    note_progress(connection);
    return g_steal_pointer(&connection);
}

void connection_free(Connection *connection)
{
    git_remote_free(connection->handle);
    g_async_queue_push(connection->closing, connection);
    g_thread_join(connection->watchdog);
    g_async_queue_unref(connection->closing);
    g_free(connection);
}

const git_remote_head **connection_refs(Connection *connection, size_t *count)
{
    const git_remote_head **refs = NULL;
    if (git_remote_ls(&refs, count, connection->handle) < 0)
        *count = 0;
    return refs;
}

bool connection_download(Connection *connection, const char *const *refs, GError **error)
{
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *ref = refs; *ref; ref++)
        g_ptr_array_add(specs, g_strdup_printf("+%s:%s", *ref, *ref));

    git_strarray list = { (char **)specs->pdata, specs->len };
    note_progress(connection);
    return git_remote_download(connection->handle, &list, &connection->options) == 0 ||
           connection_fail(connection, error);
}
