/* token.c - tare token create, list and revoke.
 *
 * They go through the API if there is a server and a token to call it with. Else they work on the
 * database itself, which is how the first token is made.
 */
#include "cli/cli.h"

#include "cli/listing.h"
#include "core/amount.h"
#include "core/moment.h"
#include "server/api/tokens.h"
#include "server/data.h"
#include "worker/client/api.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WHERE                                                                              \
    "\n\nWith TARE_SERVER and TARE_TOKEN set, and no --data or --database, it asks that\n" \
    "server. Else run it on the server's machine; the server need not be running."

typedef struct {
    DataOptions data;
    char *role, *project, *name, *expires, *format;
    const char *id;
    json_t *order, *answer;
} Errand;

static void errand_clear(Errand *errand)
{
    data_options_clear(&errand->data);
    g_free(errand->role);
    g_free(errand->project);
    g_free(errand->name);
    g_free(errand->expires);
    g_free(errand->format);
    json_decref(errand->order);
    json_decref(errand->answer);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Errand, errand_clear)

typedef json_t *Ask(Api *api, const Errand *errand, GError **error);

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

/* An empty database is seldom the one that was meant: the server may keep its data elsewhere. */
static bool check_folder(const Errand *errand, GError **error)
{
    g_autofree char *folder = data_find_folder(&errand->data);
    g_autofree char *file = g_build_filename(folder, DATABASE_FILE, NULL);
    if (errand->data.database || is_set(DATABASE_VARIABLE) || access(file, F_OK) == 0)
        return true;

    if (errno == EACCES)
        return fail_errno(error, "run this as the server's user; cannot open %s", folder);
    if (!errand->order)
        return fail(error, ERROR_INVALID, "%s holds no server's data; name its folder with --data",
                    folder);
    if (!errand->data.folder)
        fprintf(stderr, "tare: starting a new database in %s; --data names another folder\n",
                folder);
    return true;
}

static bool run(Errand *errand, Work work, Ask *ask, GError **error)
{
    if (!errand->data.folder && !errand->data.database && is_set("TARE_SERVER") &&
        is_set("TARE_TOKEN")) {
        Endpoint endpoint;
        g_autoptr(Api) api =
            endpoint_from_environment(&endpoint, error) ? api_new(&endpoint, NULL, error) : NULL;
        return api && (errand->answer = ask(api, errand, error));
    }
    if (!check_folder(errand, error))
        return false;

    g_autoptr(Database) database = data_open_database(&errand->data, error);
    return database && database_transact(database, TO_WRITE, work, errand, error);
}

static bool create_here(Transaction *transaction, void *data, GError **error)
{
    Errand *errand = data;
    json_decref(errand->answer);
    return (errand->answer = tokens_issue(transaction, 0, errand->order, error));
}

static json_t *create_there(Api *api, const Errand *errand, GError **error)
{
    g_autoptr(json_t) token =
        api_call(api, &(Call){ "POST", "/tokens", .json = errand->order }, error);
    if (token && !json_get_text(token, "token"))
        return fail_null(error, ERROR_UNAVAILABLE, "TARE_SERVER is not a tare server");
    return g_steal_pointer(&token);
}

static bool write_order(Errand *errand, GError **error)
{
    if (!role_parse(errand->role, &(Role){ 0 }, error)) {
        g_prefix_error(error, "--");
        return false;
    }
    errand->order = json_pack("{s:s, s:s?, s:s?}", "role", errand->role, "name", errand->name,
                              "project", errand->project);
    if (!errand->expires)
        return true;

    /* A number alone could be either. */
    static const AmountScale in_hours = { "hd", { 1, 24 }, NULL };
    guint64 hours;
    if (strpbrk(errand->expires, in_hours.suffixes) &&
        amount_parse(errand->expires, &in_hours, &hours))
        json_object_set_new(errand->order, "expires_in_days", json_real((double)hours / 24));
    else if (moment_parse(errand->expires))
        json_object_set_new(errand->order, "expires_at", json_string(errand->expires));
    else
        return fail(error, ERROR_INVALID,
                    "--expires takes days (90d), hours (12h) or a date (2040-12-31)");
    return true;
}

static bool parse(Errand *errand, GOptionContext *options, int argc, char **argv, int operands,
                  GError **error)
{
    g_autoptr(GOptionContext) context = options;
    data_options_add(&errand->data, context);
    return cli_parse(context, argc, argv, operands, error);
}

int token_create_command(int argc, char **argv, GError **error)
{
    g_auto(Errand) errand = { 0 };
    const GOptionEntry entries[] = {
        { "role", 0, 0, G_OPTION_ARG_STRING, &errand.role, "admin, submitter, worker or reader",
          "ROLE" },
        { "project", 0, 0, G_OPTION_ARG_STRING, &errand.project,
          "Make it good for this project only", "NAME" },
        { "name", 0, 0, G_OPTION_ARG_STRING, &errand.name, "Who or what uses it", "TEXT" },
        { "expires", 0, 0, G_OPTION_ARG_STRING, &errand.expires,
          "Such as 90d, 12h or 2040-12-31 (default: never)", "WHEN" },
        { 0 },
    };
    GOptionContext *context = cli_options(
        "--role ROLE", "Prints a new token, which cannot be shown again." WHERE, entries);

    if (!parse(&errand, context, argc, argv, 0, error) || !write_order(&errand, error) ||
        !run(&errand, create_here, create_there, error))
        return EXIT_REFUSED;

    puts(json_get_text(errand.answer, "token"));
    return EXIT_PASSED;
}

static bool list_here(Transaction *transaction, void *data, GError **error)
{
    Errand *errand = data;
    json_decref(errand->answer);
    return (errand->answer = tokens_list(transaction, 0, errand->project,
                                         (Page){ G_MAXINT64, G_MAXINT64 }, error));
}

static json_t *list_there(Api *api, const Errand *errand, GError **error)
{
    g_autoptr(GString) path = g_string_new("/tokens");
    api_add_parameter(path, "project", errand->project);
    return api_list(api, path->str, "tokens", G_MAXSIZE, error);
}

int token_list_command(int argc, char **argv, GError **error)
{
    g_auto(Errand) errand = { 0 };
    const GOptionEntry entries[] = {
        { "project", 0, 0, G_OPTION_ARG_STRING, &errand.project, "Only this project's", "NAME" },
        { "format", 0, 0, G_OPTION_ARG_STRING, &errand.format, "text or json (default: text)",
          "FORMAT" },
        { 0 },
    };
    GOptionContext *context =
        cli_options(NULL, "Lists the tokens that have not been revoked." WHERE, entries);

    bool is_json;
    if (!parse(&errand, context, argc, argv, 0, error) ||
        !listing_format(errand.format, &is_json, error) ||
        !run(&errand, list_here, list_there, error))
        return EXIT_REFUSED;

    const char *columns[] = { "id", "role", "project", "created_at", "expires_at", "name", NULL };
    listing_print(errand.answer, columns, is_json);
    return EXIT_PASSED;
}

static bool revoke_here(Transaction *transaction, void *data, GError **error)
{
    const Errand *errand = data;
    return tokens_revoke(transaction, 0, errand->id, error);
}

static json_t *revoke_there(Api *api, const Errand *errand, GError **error)
{
    g_autofree char *path = g_strconcat("/tokens/", errand->id, NULL);
    return api_call(api, &(Call){ "DELETE", .path = path }, error);
}

int token_revoke_command(int argc, char **argv, GError **error)
{
    g_auto(Errand) errand = { 0 };
    GOptionContext *context =
        cli_options("ID", "Ends a token, and the sessions that were begun with it." WHERE,
                    (GOptionEntry[]){ { 0 } });

    if (!parse(&errand, context, argc, argv, 1, error))
        return EXIT_REFUSED;

    /* What was given may be the secret itself, which belongs in no URL or message. */
    errand.id = argv[1];
    if (!g_ascii_string_to_signed(errand.id, 10, 1, G_MAXINT64, NULL, NULL))
        error_set(error, ERROR_INVALID, "give the token's id, as 'tare token list' shows it");
    else
        run(&errand, revoke_here, revoke_there, error);
    return EXIT_PASSED;
}
