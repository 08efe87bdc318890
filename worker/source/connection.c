#include "worker/source/connection.h"

#include "core/text.h"
#include "core/transport.h"
#include "core/url.h"
#include "worker/source/watchdog.h"

#include <string.h>

/* libgit2 has no codes for these, only words. */
#define PASSING_CAUSES                                                                          \
    "^(failed to (connect to|resolve address)|error (sending|receiving)|(early|unexpected) EOF" \
    "|http parser error|(proxy returned )?unexpected (http )?status( code)?: (5|408|429)"       \
    "|SSL error(?!.*(certificate|x509))|failed to start SSH session|SSH could not)"

#define CONNECTING "Connecting to remote "

struct Connection {
    const Remote *remote;
    git_remote *handle;
    git_fetch_options options;
    Watchdog *watchdog;
    guint logins_tried;
    bool is_login_refused;
    bool was_reached;
    char *named_place, *other_place; /* "HOST port N": the first, and where it was sent on to. */
};

static _Thread_local Connection *open_in_this_thread;

/* libgit2 follows a redirection to any port of the same host, and only its trace tells of that. */
static void on_trace(git_trace_level_t level G_GNUC_UNUSED, const char *line)
{
    Connection *connection = open_in_this_thread;
    if (!connection || !g_str_has_prefix(line, CONNECTING))
        return;

    const char *place = line + strlen(CONNECTING);
    if (!connection->named_place)
        connection->named_place = g_strdup(place);
    if (!connection->other_place && g_ascii_strcasecmp(place, connection->named_place) != 0)
        connection->other_place = text_one_line(place);
}

static void follow_trace(Connection *connection)
{
    static gsize is_set;
    if (g_once_init_enter(&is_set)) {
        git_trace_set(GIT_TRACE_DEBUG, on_trace);
        g_once_init_leave(&is_set, true);
    }
    open_in_this_thread = connection;
}

static int note_progress(Connection *connection)
{
    watchdog_feed(connection->watchdog);
    return remote_is_canceled(connection->remote) ? GIT_EUSER : 0;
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
        !connection->other_place && connection->logins_tried++ < 3)
        return git_credential_userpass_plaintext_new(credential, user, remote->password);
    if (kinds & GIT_CREDENTIAL_SSH_KEY)
        return next_ssh_key(connection, credential, user_in_url ? user_in_url : user);

    connection->is_login_refused = true;
    return GIT_EAUTH;
}

/* Where libgit2's own words would mislead. */
static char *explain(const Connection *connection, const char *cause, int kind)
{
    if (connection->is_login_refused && connection->other_place && connection->remote->password)
        return g_strdup_printf("it redirects to %s, where the credentials may not follow; give the "
                               "project that address",
                               connection->other_place);
    if (connection->is_login_refused)
        return g_strdup(connection->logins_tried
                            ? "it refused the credentials"
                            : "it needs credentials, and the project has none");
    if (watchdog_saw_stall(connection->watchdog))
        return g_strdup_printf("it has not answered for %u s", remote_patience(connection->remote));
    if (strstr(cause, "unsupported URL protocol"))
        return g_strdup(
            "it is no folder that the worker can read, and no http, https, ssh or git address");
    if (strstr(cause, "ssh hostkey"))
        return g_strdup("its host key is not in the worker's ~/.ssh/known_hosts");
    if (strstr(cause, "certificate"))
        return g_strconcat(cause, CA_ADVICE, NULL);
    if (kind == GIT_ERROR_ODB)
        return g_strdup_printf("%s; if it is a shallow clone, run 'git fetch --unshallow' in it",
                               cause);
    return g_strdup(cause);
}

static bool is_outage(const Connection *connection, const char *cause)
{
    return connection->was_reached && !connection->is_login_refused &&
           (watchdog_saw_stall(connection->watchdog) ||
            g_regex_match_simple(PASSING_CAUSES, cause, G_REGEX_CASELESS, 0));
}

static bool connection_fail(const Connection *connection, GError **error)
{
    g_autofree char *cause = g_strstrip(text_one_line(libgit2_cause()));
    g_autofree char *url = shown_name(connection->remote->url);
    if (remote_is_canceled(connection->remote))
        return fail(error, ERROR_CANCELED, "the fetch was canceled");
    if (strstr(cause, "objectformat") || strstr(cause, "error parsing REF pkt-line"))
        return fail(error, ERROR_INVALID, "the repository %s uses SHA-256, which tare cannot read",
                    url);

    int kind = git_error_last() ? git_error_last()->klass : GIT_ERROR_NONE;
    bool may_be_damage = kind == GIT_ERROR_ODB || kind == GIT_ERROR_ZLIB ||
                         kind == GIT_ERROR_INDEXER || kind == GIT_ERROR_CONFIG;
    g_autofree char *explained = explain(connection, cause, kind);
    ErrorKind remotes_fault = is_outage(connection, cause) ? ERROR_OUTAGE : ERROR_UNAVAILABLE;
    return fail(error, may_be_damage ? ERROR_FAILED : remotes_fault,
                "cannot fetch the repository %s: %s", url, explained);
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

    /* A password for this machine must not cross the network to a proxy. */
    options->proxy_opts.type =
        url_is_loopback(connection->remote->url) ? GIT_PROXY_NONE : GIT_PROXY_AUTO;

    /* A password must not follow a redirection to another host. */
    options->follow_redirects =
        connection->remote->password ? GIT_REMOTE_REDIRECT_NONE : GIT_REMOTE_REDIRECT_INITIAL;
}

Connection *connection_open(Source *source, GError **error)
{
    if (source->remote->password &&
        !transport_check_secret(source->remote->url, "the repository's password", error)) {
        g_prefix_error(error, "the worker will not fetch: ");
        return NULL;
    }

    g_autoptr(Connection) connection = g_new0(Connection, 1);
    connection->remote = source->remote;
    connection->was_reached =
        source->remote->was_reached || git_repository_is_empty(source->repository) == 0;
    set_options(connection);
    follow_trace(connection);
    connection->watchdog = watchdog_start(source->remote);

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
    watchdog_stop(connection->watchdog);
    open_in_this_thread = NULL;
    g_free(connection->named_place);
    g_free(connection->other_place);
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
