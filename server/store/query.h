/* query.h - bind and fetch. Only the store includes this.
 *
 *     query_row(transaction, SQL("SELECT id, public FROM projects WHERE name = $1", TEXT(name)))
 *
 * The SQL is a string literal in PostgreSQL's dialect, and is prepared once for each connection.
 * A row is a JSON object, by column name; BOOLEAN and JSON columns come as what they hold. A
 * parameter has the type of its macro, so a statement must always be given the same ones.
 */
#pragma once

#include "server/store/database.h"

typedef enum {
    VALUE_END,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_FLAG,
    VALUE_TEXT,
    VALUE_BYTES,
    VALUE_JSON,
    VALUE_JSON_TEXT,
    VALUE_TIME,
    VALUE_SPAN,
    VALUE_NULL,
} ValueType;

typedef struct {
    ValueType type;
    union {
        gint64 integer;
        double real;
        const char *text;
        GBytes *bytes;
        const json_t *json;
        struct {
            const guint8 *data;
            size_t size;
        } span;
    };
} Value;

typedef struct {
    const char *sql;
    const Value *values;
} Query;

#define SQL(sql, ...) ((Query){ "" sql, (Value[]){ __VA_ARGS__ __VA_OPT__(, ){ VALUE_END } } })

#define INTEGER(value) ((Value){ VALUE_INTEGER, .integer = (value) })
#define REAL(value) ((Value){ VALUE_REAL, .real = (value) })
#define FLAG(value) ((Value){ VALUE_FLAG, .integer = (value) })
#define TEXT(value) ((Value){ VALUE_TEXT, .text = (value) }) /* NULL is SQL's NULL. */
#define BYTES(value) ((Value){ VALUE_BYTES, .bytes = (value) })
#define JSON(value) ((Value){ VALUE_JSON, .json = (value) })
#define JSON_TEXT(value) ((Value){ VALUE_JSON_TEXT, .text = (value) })
#define FROM_NOW(seconds) \
    ((Value){ VALUE_TIME, .integer = g_get_real_time() + (gint64)((seconds) * 1e6) })
#define AT(microseconds) ((Value){ VALUE_TIME, .integer = (microseconds) })
#define NO_VALUE ((Value){ VALUE_END, .span = { 0 } })
#define NOW FROM_NOW(0)

/* Returns how many rows changed. */
int query_run(Transaction *transaction, Query query);

/* The same without waiting for the answer, which is much quicker in a loop on PostgreSQL. */
void query_send(Transaction *transaction, Query query);

/* An array, which may be empty. */
json_t *query_rows(Transaction *transaction, Query query);

/* For rows too many to make JSON of. A column is an integer, a real, a text, a span of bytes or,
 * for NULL, all zeros. It lasts until `visit` returns, which must not run the same query. */
#define MAX_VISITED_COLUMNS 48
typedef void (*Visitor)(const Value *columns, void *data);
void query_each(Transaction *transaction, Query query, Visitor visit, void *data);

/* The first row, or its first column; NULL or 0 if there is none. */
json_t *query_row(Transaction *transaction, Query query);
gint64 query_integer(Transaction *transaction, Query query);
char *query_text(Transaction *transaction, Query query);
GBytes *query_bytes(Transaction *transaction, Query query);
