/* sqlite_query.c - bind and fetch on SQLite. A Cursor is a cached statement while it is in use. */
#include "server/store/sqlite.h"

static sqlite3_stmt *statement_of(Cursor *cursor)
{
    return (sqlite3_stmt *)cursor;
}

static int bind_bytes(sqlite3_stmt *statement, int number, const void *data, size_t size)
{
    return sqlite3_bind_blob64(statement, number, data ? data : "", size, SQLITE_STATIC);
}

static int bind_value(sqlite3_stmt *statement, int number, const Value *value)
{
    char time[TIME_SIZE];

    switch (value->type) {
    case VALUE_NULL:
        return SQLITE_OK;
    case VALUE_REAL:
        return sqlite3_bind_double(statement, number, value->real);
    case VALUE_TEXT:
    case VALUE_JSON_TEXT:
        return sqlite3_bind_text(statement, number, value->text, -1, SQLITE_STATIC);
    case VALUE_BYTES:
        return !value->bytes ? SQLITE_OK
                             : bind_bytes(statement, number, g_bytes_get_data(value->bytes, NULL),
                                          g_bytes_get_size(value->bytes));
    case VALUE_SPAN:
        return bind_bytes(statement, number, value->span.data, value->span.size);
    case VALUE_JSON:
        return sqlite3_bind_text(statement, number, json_print(value->json), -1, g_free);
    case VALUE_TIME:
        time_format(value->integer, time);
        return sqlite3_bind_text(statement, number, time, -1, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_int64(statement, number, value->integer);
    }
}

static sqlite3_stmt *prepare(Sqlite *sqlite, const char *sql)
{
    sqlite3_stmt *statement = g_hash_table_lookup(sqlite->statements, sql);
    if (statement)
        return statement;

    g_autofree char *translated = sqlite_translate(sql);
    if (sqlite3_prepare_v3(sqlite->handle, translated, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                           NULL) == SQLITE_OK)
        g_hash_table_insert(sqlite->statements, (void *)sql, statement);
    return statement;
}

Cursor *sqlite_open(Transaction *transaction, Query query)
{
    sqlite3_stmt *statement = prepare((Sqlite *)transaction->connection, query.sql);

    bool is_ready = statement;
    for (int i = 0; is_ready && query.values[i].type != VALUE_END; i++)
        is_ready = bind_value(statement, i + 1, &query.values[i]) == SQLITE_OK;
    if (is_ready)
        return (Cursor *)statement;

    sqlite_spoil(transaction);
    if (statement)
        sqlite3_clear_bindings(statement);
    return NULL;
}

void sqlite_send(Transaction *transaction, Query query)
{
    query_run(transaction, query);
}

bool sqlite_next(Transaction *transaction, Cursor *cursor)
{
    int status = sqlite3_step(statement_of(cursor));
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sqlite_spoil(transaction);
    return status == SQLITE_ROW;
}

int sqlite_changes(Cursor *cursor)
{
    return sqlite3_changes(sqlite3_db_handle(statement_of(cursor)));
}

void sqlite_close(Cursor *cursor)
{
    sqlite3_reset(statement_of(cursor));
    sqlite3_clear_bindings(statement_of(cursor));
}

int sqlite_width(Cursor *cursor)
{
    return sqlite3_column_count(statement_of(cursor));
}

const char *sqlite_name(Cursor *cursor, int column)
{
    return sqlite3_column_name(statement_of(cursor), column);
}

Value sqlite_view(Cursor *cursor, int column)
{
    sqlite3_value *value = sqlite3_column_value(statement_of(cursor), column);

    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return INTEGER(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return REAL(sqlite3_value_double(value));
    case SQLITE_TEXT:
        return TEXT((const char *)sqlite3_value_text(value));
    case SQLITE_BLOB:
        return (Value){ VALUE_SPAN,
                        .span = { sqlite3_value_blob(value), sqlite3_value_bytes(value) } };
    default:
        return NO_VALUE;
    }
}

ValueType sqlite_meaning(Cursor *cursor, int column)
{
    const char *declared = sqlite3_column_decltype(statement_of(cursor), column);

    if (g_strcmp0(declared, "BOOLEAN") == 0)
        return VALUE_FLAG;
    return g_strcmp0(declared, "JSON") == 0 ? VALUE_JSON : VALUE_END;
}
