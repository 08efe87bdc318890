#include "server/store/copy.h"

#include "server/store/copy_table.h"
#include "server/store/location.h"

typedef struct {
    Database *target;
    Transaction *source;
    json_t *counts;
} Copy;

#define IN_SCHEMA "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"

static void run_each(Transaction *transaction, const json_t *rows, const char *column)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        query_send(transaction, query_of("%s", json_get_text(json_array_get(rows, i), column)));
}

static bool check_empty(Transaction *target, const json_t *tables, GError **error)
{
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const char *name = json_get_text(json_array_get(tables, i), "name");
        if (query_integer(target, query_of("SELECT 1 FROM \"%s\" LIMIT 1", name)))
            return fail(error, ERROR_INVALID,
                        "the target is not empty: it has rows in %s. Give a database that no tare"
                        " has used",
                        name);
    }
    return true;
}

static void advance_sequences(Transaction *target)
{
    g_autoptr(json_t) orders = query_rows(
        target, SQL("SELECT format('SELECT setval(%L, max(%I)) FROM %I HAVING max(%2$I) > 0',"
                    " pg_get_serial_sequence(quote_ident(table_name), column_name), column_name,"
                    " table_name) AS sql FROM information_schema.columns"
                    " WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'"));
    run_each(target, orders, "sql");
}

/* Foreign keys are checked at the end, so that the order of tables and rows does not matter. */
static bool fill(Transaction *target, void *data, GError **error)
{
    const Copy *copy = data;
    g_autoptr(json_t) tables =
        query_rows(copy->source, SQL("SELECT name FROM sqlite_schema WHERE type = 'table'"
                                     " AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name"));
    g_autoptr(json_t) keys = query_rows(
        target,
        SQL("SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)"
            " AS lift, format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass,"
            " conname, pg_get_constraintdef(oid)) AS restore"
            " FROM pg_constraint WHERE contype = 'f' AND connamespace = " IN_SCHEMA));
    if (!check_empty(target, tables, error))
        return false;

    run_each(target, keys, "lift");
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const char *name = json_get_text(json_array_get(tables, i), "name");

        gint64 count = 0;
        if (!table_copy(copy->source, target, name, &count, error))
            return false;
        json_object_set_new(copy->counts, name, json_integer(count));
    }
    run_each(target, keys, "restore");
    advance_sequences(target);

    return !copy->source->failure ||
           fail(error, ERROR_FAILED, "%s", copy->source->failure->message);
}

static bool keep_to_itself(Transaction *source, void *unused G_GNUC_UNUSED,
                           GError **error G_GNUC_UNUSED)
{
    query_run(source, SQL("PRAGMA locking_mode = EXCLUSIVE"));
    return true;
}

static bool hand_over(Transaction *source, void *data, GError **error)
{
    Copy *copy = data;
    copy->source = source;
    return database_transact(copy->target, TO_WRITE_ALONE, fill, copy, error);
}

static bool check_locations(const char *source_url, const char *target_url, GError **error)
{
    g_auto(Location) source = { 0 }, target = { 0 };
    if (!location_parse(source_url, &source, error) || !location_parse(target_url, &target, error))
        return false;

    if (source.driver != &sqlite_driver || target.driver != &postgres_driver)
        return fail(error, ERROR_INVALID, "it copies from a SQLite file to a postgresql:// URL");
    return g_file_test(source.address, G_FILE_TEST_IS_REGULAR) ||
           fail(error, ERROR_NOT_FOUND, "there is no database at %s; name it with --data",
                source.name);
}

json_t *database_copy(const char *source_url, const char *target_url, GError **error)
{
    if (!check_locations(source_url, target_url, error))
        return NULL;

    g_autoptr(Database) source = database_open(source_url, error);
    g_autoptr(Database) target = source ? database_open(target_url, error) : NULL;
    if (!target || !database_transact(source, TO_READ, keep_to_itself, NULL, error))
        return NULL;

    /* In that mode, a write cannot begin while any other process has the file open. */
    g_autoptr(json_t) counts = json_object();
    g_autoptr(GError) cause = NULL;
    Copy copy = { target, NULL, counts };
    if (database_transact(source, TO_WRITE, hand_over, &copy, &cause))
        return g_steal_pointer(&counts);

    if (!copy.source && error_kind(cause) == ERROR_UNAVAILABLE)
        return fail_null(error, ERROR_INVALID, "the source is in use; stop its tare serve first");
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}
