/* sqlite_query.c - query.h on SQLite. */
#include "server/store/query.h"

#include "server/store/sqlite.h"

#include <string.h>

/* A cached statement while it is in use. */
typedef sqlite3_stmt Cursor;

static void cursor_close(Cursor *cursor)
{
    sqlite3_reset(cursor);
    sqlite3_clear_bindings(cursor);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_close)

/* Of one width, so that times sort as text. */
static char *format_time(gint64 microseconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
    g_autofree char *seconds = g_date_time_format(time, "%FT%T");
    return g_strdup_printf("%s.%03dZ", seconds, (int)(microseconds / 1000 % 1000));
}

static int bind_value(Cursor *cursor, int number, const Value *value)
{
    switch (value->type) {
    case VALUE_REAL:
        return sqlite3_bind_double(cursor, number, value->real);
    case VALUE_TEXT:
        return sqlite3_bind_text(cursor, number, value->text, -1, SQLITE_STATIC);
    case VALUE_BYTES:
        return sqlite3_bind_blob64(cursor, number, g_bytes_get_data(value->bytes, NULL),
                                   g_bytes_get_size(value->bytes), SQLITE_STATIC);
    case VALUE_JSON:
        return sqlite3_bind_text(cursor, number, json_print(value->json), -1, g_free);
    case VALUE_TIME:
        return sqlite3_bind_text(cursor, number, format_time(value->integer), -1, g_free);
    default:
        return sqlite3_bind_int64(cursor, number, value->integer);
    }
}

static Cursor *prepare(Connection *connection, const char *sql)
{
    Cursor *cursor = g_hash_table_lookup(connection->statements, sql);
    if (cursor)
        return cursor;

    g_autofree char *translated = sqlite_translate(sql);
    if (sqlite3_prepare_v3(connection->handle, translated, -1, SQLITE_PREPARE_PERSISTENT, &cursor,
                           NULL) == SQLITE_OK)
        g_hash_table_insert(connection->statements, (void *)sql, cursor);
    return cursor;
}

/* NULL if the transaction is spoiled. */
static Cursor *cursor_open(Transaction *transaction, Query query)
{
    if (transaction->failure)
        return NULL;

    g_autoptr(Cursor) cursor = prepare(transaction->connection, query.sql);
    bool is_ready = cursor;
    for (int i = 0; is_ready && query.values[i].type != VALUE_END; i++)
        is_ready = bind_value(cursor, i + 1, &query.values[i]) == SQLITE_OK;

    if (is_ready)
        return g_steal_pointer(&cursor);
    sqlite_spoil(transaction);
    return NULL;
}

static bool cursor_next(Transaction *transaction, Cursor *cursor)
{
    int status = cursor ? sqlite3_step(cursor) : SQLITE_DONE;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sqlite_spoil(transaction);
    return status == SQLITE_ROW;
}

static bool is_declared(Cursor *cursor, int column, const char *type)
{
    return g_strcmp0(sqlite3_column_decltype(cursor, column), type) == 0;
}

static json_t *read_column(Cursor *cursor, int column)
{
    switch (sqlite3_column_type(cursor, column)) {
    case SQLITE_INTEGER: {
        gint64 integer = sqlite3_column_int64(cursor, column);
        return is_declared(cursor, column, "BOOLEAN") ? json_boolean(integer)
                                                      : json_integer(integer);
    }
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(cursor, column));
    case SQLITE_TEXT: {
        const char *text = (const char *)sqlite3_column_text(cursor, column);
        return is_declared(cursor, column, "JSON") ? json_parse(text, strlen(text), NULL)
                                                   : json_string(text);
    }
    default:
        return json_null();
    }
}

static json_t *read_row(Transaction *transaction, Cursor *cursor)
{
    json_t *row = json_object();

    for (int column = 0; column < sqlite3_column_count(cursor); column++) {
        const char *name = sqlite3_column_name(cursor, column);
        if (json_object_set_new_nocheck(row, name, read_column(cursor, column)) < 0 &&
            !transaction->failure)
            error_set(&transaction->failure, ERROR_FAILED, "a stored %s is damaged", name);
    }
    return row;
}

int query_run(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);
    cursor_next(transaction, cursor);
    return transaction->failure ? 0 : sqlite3_changes(transaction->connection->handle);
}

void query_send(Transaction *transaction, Query query)
{
    query_run(transaction, query);
}

json_t *query_rows(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);

    json_t *rows = json_array();
    while (cursor_next(transaction, cursor))
        json_array_append_new(rows, read_row(transaction, cursor));
    return rows;
}

static Value view_column(Cursor *cursor, int column)
{
    sqlite3_value *value = sqlite3_column_value(cursor, column);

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
        return (Value){ VALUE_END, .span = { 0 } };
    }
}

void query_each(Transaction *transaction, Query query, Visitor visit, void *data)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);

    Value columns[MAX_VISITED_COLUMNS];
    while (cursor_next(transaction, cursor)) {
        for (int i = MIN(sqlite3_column_count(cursor), MAX_VISITED_COLUMNS); i-- > 0;)
            columns[i] = view_column(cursor, i);
        visit(columns, data);
    }
}

json_t *query_row(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);
    return cursor_next(transaction, cursor) ? read_row(transaction, cursor) : NULL;
}

gint64 query_integer(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);
    return cursor_next(transaction, cursor) ? sqlite3_column_int64(cursor, 0) : 0;
}

char *query_text(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);
    if (!cursor_next(transaction, cursor))
        return NULL;
    return g_strdup((const char *)sqlite3_column_text(cursor, 0));
}

GBytes *query_bytes(Transaction *transaction, Query query)
{
    g_autoptr(Cursor) cursor = cursor_open(transaction, query);
    if (!cursor_next(transaction, cursor))
        return NULL;

    const void *data = sqlite3_column_blob(cursor, 0);
    return g_bytes_new(data, sqlite3_column_bytes(cursor, 0));
}
