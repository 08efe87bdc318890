/* api.c - the target for the routes' handlers. Each part is an administrator's request to a
 * database that starts empty, under a key such as "GET /api/v1/projects?limit=2". No thread follows
 * them up. */
#include "tests/fuzz/network.h"
#include "tests/fuzz/targets.h"

#include "server/http/dispatch.h"
#include "server/http/meter.h"
#include "server/http/throttle.h"
#include "server/store/sqlite.h"
#include "worker/disk/files.h"

#include <stdlib.h>
#include <string.h>

/* In memory, since each write waits for the disk. */
static char folder[] = "/dev/shm/tare-fuzz-XXXXXX";

static const char *authorization;

static void remove_folder(void)
{
    files_remove(folder);
}

/* Leaves the database with nothing but a token. The tables that refer to others go first. */
static bool start_afresh(Transaction *transaction, void *unused G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED)
{
    static char *deletions;
    if (!deletions)
        deletions =
            query_text(transaction, SQL("SELECT group_concat('DELETE FROM ' || name, ';') FROM"
                                        " (SELECT name FROM sqlite_schema WHERE type = 'table'"
                                        " ORDER BY rowid DESC)"));
    sqlite3 *handle = ((Sqlite *)transaction->connection)->handle;
    expect(sqlite3_exec(handle, deletions, NULL, NULL, NULL) == SQLITE_OK);

    const char *secret = kept(store_add_token(transaction, &(Token){ 0, ROLE_ADMIN, 0 }, NULL, 0));
    authorization = kept(g_strconcat("Bearer ", secret, NULL));
    return true;
}

/* All tries share one, since preparing its statements takes longer than running them. */
static Database *empty_database(void)
{
    static Database *database;
    if (!database) {
        expect(g_mkdtemp(folder) && atexit(remove_folder) == 0);
        database = database_open(kept(g_build_filename(folder, "tare.db", NULL)), NULL);
    }

    expect(database && database_transact(database, TO_WRITE, start_afresh, NULL, NULL));
    return database;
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
    Service service = {
        .database = empty_database(),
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
}
