/* api.c - the target for the routes' handlers. Each part is an administrator's request to a new
 * database, under a key such as "GET /api/v1/projects?limit=2". No thread follows them up. */
#include "tests/fuzz/targets.h"

#include "server/http/dispatch.h"
#include "server/http/meter.h"
#include "server/http/throttle.h"
#include "worker/disk/files.h"

#include <string.h>

static char *authorization;

static bool add_token(Transaction *transaction, void *unused G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    const char *secret = kept(store_add_token(transaction, &(Token){ 0, ROLE_ADMIN, 0 }, NULL, 0));
    authorization = g_strconcat("Bearer ", secret, NULL);
    return true;
}

/* The migrations run only once. */
static Database *open_new_database(const char *path)
{
    static char *bytes;
    static size_t size;

    if (!bytes) {
        Database *first = database_open(path, NULL);
        expect(database_transact(first, TO_WRITE, add_token, NULL, NULL));
        database_free(first);
        expect(g_file_get_contents(path, &bytes, &size, NULL));
    }
    return files_replace(path, bytes, size) ? database_open(path, NULL) : NULL;
}

static const char *find_header(void *body, const char *name)
{
    if (g_str_equal(name, "Content-Type"))
        return *(char *)body == '{' ? JSON_TYPE : NULL;
    return g_str_equal(name, "Authorization") ? authorization : NULL;
}

static void check_reply(const Reply *reply)
{
    size_t size = reply->body ? g_bytes_get_size(reply->body) : 0;
    const char *text = size ? kept(g_strndup(g_bytes_get_data(reply->body, NULL), size)) : "";
    expect_of(text, reply->status != 500);

    if (size && g_str_has_suffix(reply->type, "json")) {
        g_autoptr(json_t) value = json_parse(text, size, NULL);
        expect_of(text, value);
    } else if (size && strstr(reply->type, "xml")) {
        expect_xml(text);
    }
}

static void ask(const Service *service, char *body)
{
    char *query = strsep(&body, "\n"), *method = strsep(&query, " "), *path = strsep(&query, "?");
    body = body ? body : "";

    Request request;
    request_init(&request, service, method, path ? path : "");
    request.headers = (Headers){ find_header, body };
    request.body = g_bytes_new(body, strlen(body));

    g_autoptr(GError) error = NULL;
    bool is_routed = add_query(&request, query, &error) && dispatch_route(&request, &error);
    g_autoptr(Reply) reply = is_routed ? dispatch_run(&request, &error) : NULL;

    if (!expect_outcome(reply, error))
        reply = reply_problem(error);
    check_reply(reply);
    request_clear(&request);
}

void try_api(Given given)
{
    /* In memory, since each write waits for the disk. */
    char folder[] = "/dev/shm/tare-fuzz-XXXXXX";
    expect(g_mkdtemp(folder));

    Service service = {
        .database = open_new_database(kept(g_build_filename(folder, "tare.db", NULL))),
        .vault = vault_new("the key"),
        .meter = (Meter *)kept((char *)meter_new()),
        .throttle = (Throttle *)kept((char *)throttle_new(0)),
        .lease_seconds = 60,
        .url = "https://tare.invalid",
    };

    g_auto(GStrv) parts = g_strsplit(kept(g_strconcat("\n", given.text, NULL)), "\n" PART_MARK, -1);
    for (GStrv part = parts + 1; *part; part++)
        ask(&service, *part);

    vault_free(service.vault);
    database_free(service.database);
    files_remove(folder);
}
