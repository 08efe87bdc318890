/* postgres_query.c - bind and fetch on PostgreSQL, in its binary format. */
#include "server/store/postgres.h"

#include <math.h>
#include <string.h>

#define MAX_PARAMETERS MAX_VISITED_COLUMNS
#define MAX_UNANSWERED 1000
#define MAX_UNANSWERED_BYTES (16 << 20)
#define MICROSECONDS_TO_2000 (G_GINT64_CONSTANT(946684800) * G_USEC_PER_SEC)

/* From PostgreSQL's catalog, where they never change. */
enum {
    OID_BOOLEAN = 16,
    OID_BYTEA = 17,
    OID_BIGINT = 20,
    OID_SMALLINT = 21,
    OID_INTEGER = 23,
    OID_TEXT = 25,
    OID_JSON = 114,
    OID_DOUBLE = 701,
    OID_TIMESTAMPTZ = 1184,
    OID_NUMERIC = 1700,
};

static const Oid types[] = {
    [VALUE_INTEGER] = OID_BIGINT, [VALUE_REAL] = OID_DOUBLE, [VALUE_FLAG] = OID_BOOLEAN,
    [VALUE_TEXT] = OID_TEXT,      [VALUE_BYTES] = OID_BYTEA, [VALUE_SPAN] = OID_BYTEA,
    [VALUE_JSON] = OID_JSON,      [VALUE_NULL] = 0,          [VALUE_TIME] = OID_TIMESTAMPTZ,
    [VALUE_JSON_TEXT] = OID_JSON,
};

typedef struct {
    int count;
    Oid types[MAX_PARAMETERS];
    const char *data[MAX_PARAMETERS];
    int sizes[MAX_PARAMETERS], formats[MAX_PARAMETERS];
    guint64 words[MAX_PARAMETERS];
    char *printed[MAX_PARAMETERS];
} Parameters;

static void parameters_clear(Parameters *parameters)
{
    for (int i = 0; i < parameters->count; i++)
        g_free(parameters->printed[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, parameters_clear)

static void set_bytes(Parameters *parameters, const void *data, size_t size)
{
    parameters->data[parameters->count] = data ? data : "";
    parameters->sizes[parameters->count] = (int)size;
}

static void set_text(Parameters *parameters, const char *text)
{
    if (text)
        set_bytes(parameters, text, strlen(text));
}

static void set_word(Parameters *parameters, gint64 word)
{
    parameters->words[parameters->count] = GUINT64_TO_BE(word);
    set_bytes(parameters, &parameters->words[parameters->count], sizeof word);
}

static void add_parameter(Parameters *parameters, const Value *value)
{
    if (value->type == VALUE_INTEGER || value->type == VALUE_REAL)
        set_word(parameters, value->integer); /* A real's bits, through the union. */
    else if (value->type == VALUE_TIME)
        set_word(parameters, value->integer / 1000 * 1000 - MICROSECONDS_TO_2000);
    else if (value->type == VALUE_FLAG)
        set_bytes(parameters, value->integer ? "\1" : "\0", 1);
    else if (value->type == VALUE_TEXT || value->type == VALUE_JSON_TEXT)
        set_text(parameters, value->text);
    else if (value->type == VALUE_JSON)
        set_text(parameters, parameters->printed[parameters->count] = json_print(value->json));
    else if (value->type == VALUE_SPAN)
        set_bytes(parameters, value->span.data, value->span.size);
    else if (value->type == VALUE_BYTES && value->bytes)
        set_bytes(parameters, g_bytes_get_data(value->bytes, NULL), g_bytes_get_size(value->bytes));

    parameters->types[parameters->count] = types[value->type];
    parameters->formats[parameters->count++] = 1;
}

/* Returns the statement's name. */
static const char *prepare(Transaction *transaction, const char *sql, const Parameters *parameters)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    const char *known = g_hash_table_lookup(postgres->statements, sql);
    if (known)
        return known;

    g_autofree char *name = g_strdup_printf("s%u", g_hash_table_size(postgres->statements));
    postgres_note_sent(transaction, PQsendPrepare(postgres->handle, name, sql, parameters->count,
                                                  parameters->types));
    PQclear(postgres_settle(transaction));
    if (transaction->failure)
        return NULL;

    g_hash_table_insert(postgres->statements, (void *)sql, name);
    return g_steal_pointer(&name);
}

static void send_query(Transaction *transaction, Query query)
{
    Postgres *postgres = (Postgres *)transaction->connection;
    g_auto(Parameters) parameters = { 0 };
    for (const Value *value = query.values; value->type != VALUE_END; value++) {
        g_assert(parameters.count < MAX_PARAMETERS);
        add_parameter(&parameters, value);
        postgres->unanswered_bytes += parameters.sizes[parameters.count - 1];
    }

    const char *name = prepare(transaction, query.sql, &parameters);
    if (name)
        postgres_note_sent(transaction,
                           PQsendQueryPrepared(postgres->handle, name, parameters.count,
                                               parameters.data, parameters.sizes,
                                               parameters.formats, 1));
}

void postgres_send(Transaction *transaction, Query query)
{
    const Postgres *postgres = (Postgres *)transaction->connection;
    if (postgres->unanswered >= MAX_UNANSWERED ||
        postgres->unanswered_bytes >= MAX_UNANSWERED_BYTES)
        PQclear(postgres_settle(transaction));
    if (!transaction->failure)
        send_query(transaction, query);
}

struct Cursor {
    PGresult *result;
    int row;
    char (*times)[TIME_SIZE]; /* Room for each column. */
};

Cursor *postgres_open(Transaction *transaction, Query query)
{
    send_query(transaction, query);
    PGresult *result = transaction->failure ? NULL : postgres_settle(transaction);
    if (!result)
        return NULL;

    Cursor *cursor = g_new(Cursor, 1);
    *cursor = (Cursor){ result, -1, g_malloc_n(PQnfields(result), TIME_SIZE) };
    return cursor;
}

bool postgres_next(Transaction *transaction G_GNUC_UNUSED, Cursor *cursor)
{
    return ++cursor->row < PQntuples(cursor->result);
}

int postgres_changes(Cursor *cursor)
{
    return (int)g_ascii_strtoll(PQcmdTuples(cursor->result), NULL, 10);
}

void postgres_close(Cursor *cursor)
{
    PQclear(cursor->result);
    g_free(cursor->times);
    g_free(cursor);
}

int postgres_width(Cursor *cursor)
{
    return PQnfields(cursor->result);
}

const char *postgres_name(Cursor *cursor, int column)
{
    return PQfname(cursor->result, column);
}

/* Signed, with the most significant byte first. */
static gint64 read_integer(const guint8 *data, int size)
{
    guint64 word = data[0] & 0x80 ? G_MAXUINT64 : 0;
    for (int i = 0; i < size; i++)
        word = word << 8 | data[i];
    return (gint64)word;
}

/* What sum() and avg() give: a count of digits in base 10,000, the first one's power, a sign and
 * the number of decimals, and then the digits. */
static Value read_numeric(const guint8 *data)
{
    gint64 count = read_integer(data, 2), power = read_integer(data + 2, 2);

    long double number = 0;
    for (gint64 i = 0; i < count; i++)
        number += read_integer(data + 8 + 2 * i, 2) * powl(10000, power - i);
    if (read_integer(data + 4, 2))
        number = -number;
    return read_integer(data + 6, 2) ? REAL((double)number) : INTEGER(llroundl(number));
}

Value postgres_view(Cursor *cursor, int column)
{
    if (PQgetisnull(cursor->result, cursor->row, column))
        return NO_VALUE;

    const guint8 *data = (const guint8 *)PQgetvalue(cursor->result, cursor->row, column);
    int size = PQgetlength(cursor->result, cursor->row, column);

    switch (PQftype(cursor->result, column)) {
    case OID_BOOLEAN:
    case OID_SMALLINT:
    case OID_INTEGER:
    case OID_BIGINT:
        return INTEGER(read_integer(data, size));
    case OID_DOUBLE:
        return (Value){ VALUE_REAL, .integer = read_integer(data, size) };
    case OID_NUMERIC:
        return read_numeric(data);
    case OID_TIMESTAMPTZ:
        time_format(read_integer(data, size) + MICROSECONDS_TO_2000, cursor->times[column]);
        return TEXT(cursor->times[column]);
    case OID_BYTEA:
        return (Value){ VALUE_SPAN, .span = { data, size } };
    default:
        return TEXT((const char *)data);
    }
}

ValueType postgres_meaning(Cursor *cursor, int column)
{
    Oid type = PQftype(cursor->result, column);

    if (type == OID_BOOLEAN)
        return VALUE_FLAG;
    return type == OID_JSON ? VALUE_JSON : VALUE_END;
}
