#include "server/store/query.h"

#include "server/store/driver.h"

#include <string.h>

/* A query's rows, of which a spoiled transaction has none. */
typedef struct {
    Transaction *transaction;
    const Driver *driver;
    Cursor *cursor;
} Rows;

static Rows rows_open(Transaction *transaction, Query query)
{
    const Driver *driver = transaction->connection->driver;
    return (Rows){ transaction, driver,
                   transaction->failure ? NULL : driver->open(transaction, query) };
}

static bool rows_next(const Rows *rows)
{
    return rows->cursor && rows->driver->next(rows->transaction, rows->cursor);
}

static void rows_close(Rows *rows)
{
    if (rows->cursor)
        rows->driver->close(rows->cursor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_close)

/* The first column of the first row. */
static Value rows_first(const Rows *rows)
{
    return rows_next(rows) ? rows->driver->view(rows->cursor, 0) : NO_VALUE;
}

static json_t *read_column(const Rows *rows, int column)
{
    Value value = rows->driver->view(rows->cursor, column);

    switch (value.type) {
    case VALUE_INTEGER:
        return rows->driver->meaning(rows->cursor, column) == VALUE_FLAG
                   ? json_boolean(value.integer)
                   : json_integer(value.integer);
    case VALUE_REAL:
        return json_real(value.real);
    case VALUE_TEXT:
        return rows->driver->meaning(rows->cursor, column) == VALUE_JSON
                   ? json_parse(value.text, strlen(value.text), NULL)
                   : json_string(value.text);
    default:
        return json_null();
    }
}

static json_t *read_row(const Rows *rows)
{
    json_t *row = json_object();

    for (int column = 0, width = rows->driver->width(rows->cursor); column < width; column++) {
        const char *name = rows->driver->name(rows->cursor, column);
        if (json_object_set_new_nocheck(row, name, read_column(rows, column)) < 0)
            transaction_spoil(rows->transaction, ERROR_FAILED, false, "a stored %s is damaged",
                              name);
    }
    return row;
}

int query_run(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    rows_next(&rows);
    return transaction->failure ? 0 : rows.driver->changes(rows.cursor);
}

void query_send(Transaction *transaction, Query query)
{
    if (!transaction->failure)
        transaction->connection->driver->send(transaction, query);
}

json_t *query_rows(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);

    json_t *all = json_array();
    while (rows_next(&rows))
        json_array_append_new(all, read_row(&rows));
    return all;
}

void query_each(Transaction *transaction, Query query, Visitor visit, void *data)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    int width = rows.cursor ? MIN(rows.driver->width(rows.cursor), MAX_VISITED_COLUMNS) : 0;

    Value columns[MAX_VISITED_COLUMNS];
    while (rows_next(&rows)) {
        for (int i = 0; i < width; i++)
            columns[i] = rows.driver->view(rows.cursor, i);
        visit(columns, data);
    }
}

json_t *query_row(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    return rows_next(&rows) ? read_row(&rows) : NULL;
}

gint64 query_integer(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    Value value = rows_first(&rows);
    return value.type == VALUE_REAL ? (gint64)value.real : value.integer;
}

char *query_text(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    Value value = rows_first(&rows);
    return value.type == VALUE_TEXT ? g_strdup(value.text) : NULL;
}

GBytes *query_bytes(Transaction *transaction, Query query)
{
    g_auto(Rows) rows = rows_open(transaction, query);
    Value value = rows_first(&rows);

    if (value.type == VALUE_TEXT)
        return g_bytes_new(value.text, strlen(value.text));
    return value.type == VALUE_SPAN ? g_bytes_new(value.span.data, value.span.size) : NULL;
}
