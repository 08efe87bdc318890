#include "server/store/copy_table.h"

#include <sodium.h>
#include <string.h>

#define ROWS_AT_ONCE 200

/* How a value of each type is read from SQLite, and sent to PostgreSQL. */
typedef struct {
    const char *type, *stored_as, *sent_as;
} Passage;

static const Passage passages[] = {
    { "bigint", "INTEGER", "bigint" },
    { "integer", "INTEGER", "bigint" },
    { "smallint", "INTEGER", "bigint" },
    { "boolean", "INTEGER", "bigint::integer" },
    { "bytea", "BLOB", "bytea" },
    { "double precision", "REAL", "double precision" },
    { NULL, "TEXT", "text" },
};

/* The same for the same rows in any order. */
typedef struct {
    gint64 count;
    guint8 sum[crypto_generichash_BYTES];
} Fingerprint;

typedef struct {
    int width;
    GString *names, *readings, *parameters;
    Transaction *target;
    Query insert;
    Fingerprint sent, found;
} TableCopy;

static void table_copy_clear(TableCopy *copy)
{
    g_string_free(copy->names, TRUE);
    g_string_free(copy->readings, TRUE);
    g_string_free(copy->parameters, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableCopy, table_copy_clear)

Query query_of(const char *format, ...)
{
    static const Value none = { VALUE_END };

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (Query){ g_intern_string(sql), &none };
}

static void add_column(const Value *column, void *data)
{
    TableCopy *copy = data;
    const char *name = column[0].text, *type = column[1].text, *comma = copy->width ? ", " : "";

    const Passage *passage = passages;
    while (passage->type && !g_str_equal(passage->type, type))
        passage++;

    g_string_append_printf(copy->names, "%s\"%s\"", comma, name);
    g_string_append_printf(copy->readings, "%sCAST(\"%s\" AS %s)", comma, name, passage->stored_as);
    g_string_append_printf(copy->parameters, "%s$%d::%s::%s", comma, ++copy->width,
                           passage->sent_as, type);
}

static void add_row(Fingerprint *fingerprint, const Value *columns, int width)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof fingerprint->sum);

    for (const Value *value = columns; value < columns + width; value++) {
        const guint8 *data = (const guint8 *)&value->integer;
        size_t size = sizeof value->integer;
        if (value->type == VALUE_TEXT || value->type == VALUE_SPAN) {
            data = value->type == VALUE_TEXT ? (const guint8 *)value->text : value->span.data;
            size = value->type == VALUE_TEXT ? strlen(value->text) : value->span.size;
        }

        guint64 heading = (guint64)size << 8 | value->type;
        crypto_generichash_update(&state, (const guint8 *)&heading, sizeof heading);
        crypto_generichash_update(&state, data, size);
    }

    guint8 hash[sizeof fingerprint->sum];
    crypto_generichash_final(&state, hash, sizeof hash);
    sodium_add(fingerprint->sum, hash, sizeof hash);
    fingerprint->count++;
}

static void send_row(const Value *columns, void *data)
{
    TableCopy *copy = data;
    add_row(&copy->sent, columns, copy->width);

    Value values[MAX_VISITED_COLUMNS + 1] = { 0 };
    for (int i = 0; i < copy->width; i++)
        values[i] = columns[i].type == VALUE_END ? (Value){ .type = VALUE_NULL } : columns[i];
    query_send(copy->target, (Query){ copy->insert.sql, values });
}

static void find_row(const Value *columns, void *data)
{
    TableCopy *copy = data;
    add_row(&copy->found, columns, copy->width);
}

static void read_back(TableCopy *copy, const char *name)
{
    query_send(copy->target, query_of("DECLARE \"%s\" NO SCROLL CURSOR FOR SELECT %s FROM \"%s\"",
                                      name, copy->names->str, name));

    for (gint64 before = -1; copy->found.count > before;) {
        before = copy->found.count;
        query_each(copy->target, query_of("FETCH %d FROM \"%s\"", ROWS_AT_ONCE, name), find_row,
                   copy);
    }
    query_send(copy->target, query_of("CLOSE \"%s\"", name));
}

bool table_copy(Transaction *source, Transaction *target, const char *name, gint64 *count,
                GError **error)
{
    g_auto(TableCopy) copy = { .names = g_string_new(NULL),
                               .readings = g_string_new(NULL),
                               .parameters = g_string_new(NULL),
                               .target = target };
    query_each(target,
               SQL("SELECT column_name, data_type FROM information_schema.columns"
                   " WHERE table_schema = current_schema() AND table_name = $1"
                   " AND is_generated = 'NEVER' ORDER BY ordinal_position",
                   TEXT(name)),
               add_column, &copy);
    if (copy.width == 0 || copy.width > MAX_VISITED_COLUMNS)
        return fail(error, ERROR_FAILED, "cannot copy the table %s", name);

    copy.insert = query_of("INSERT INTO \"%s\" (%s) VALUES (%s)", name, copy.names->str,
                           copy.parameters->str);
    query_each(source, query_of("SELECT %s FROM \"%s\"", copy.readings->str, name), send_row,
               &copy);
    read_back(&copy, name);

    *count = copy.found.count;
    return memcmp(&copy.sent, &copy.found, sizeof copy.sent) == 0 ||
           fail(error, ERROR_FAILED, "the copy of the table %s differs, so nothing was kept", name);
}
