#include "server/store/series.h"

#include "core/metric.h"
#include "server/store/query.h"
#include "server/store/renames.h"

#include <stdlib.h>
#include <string.h>

/* How many series a catalog reads at once. */
#define SHELF_SIZE 256

/* Looking a series up costs about as much as passing over this many. */
#define LOOKUP_COST 16

struct Catalog {
    Transaction *transaction;
    gint64 project_id;
    GPtrArray *shelves;
    GStringChunk *names;
};

const char *series_better(const SeriesInfo *series, bool is_imported)
{
    return is_imported && series->higher_is_better ? "higher" : "lower";
}

Catalog *catalog_new(Transaction *transaction, gint64 project_id)
{
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){ transaction, project_id, g_ptr_array_new_with_free_func(g_free),
                          g_string_chunk_new(16384) };
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_ptr_array_unref(catalog->shelves);
    g_string_chunk_free(catalog->names);
    g_free(catalog);
}

static void shelve(const Value *columns, void *data)
{
    Catalog *catalog = data;
    int number = (int)columns[0].integer;
    SeriesInfo *shelf = catalog->shelves->pdata[number / SHELF_SIZE];

    shelf[number % SHELF_SIZE] = (SeriesInfo){
        .number = number,
        .benchmark = g_string_chunk_insert(catalog->names, columns[1].text),
        .metric = g_string_chunk_insert(catalog->names, columns[2].text),
        .unit = g_string_chunk_insert(catalog->names, columns[3].text),
        .higher_is_better = columns[4].integer,
        .threshold = columns[5].real,
        .deciding = columns[6].type == VALUE_END ? DECIDES_BY_METRIC
                    : columns[6].integer         ? DECIDES_ALWAYS
                                                 : DECIDES_NEVER,
        .former = (int)columns[7].integer,
        .is_former = columns[8].integer,
        .authority = (Authority)columns[9].integer,
    };
}

const SeriesInfo *catalog_get(Catalog *catalog, int number)
{
    int index = number / SHELF_SIZE;
    if ((guint)index >= catalog->shelves->len)
        g_ptr_array_set_size(catalog->shelves, index + 1);

    if (!catalog->shelves->pdata[index]) {
        catalog->shelves->pdata[index] = g_new0(SeriesInfo, SHELF_SIZE);
        query_each(catalog->transaction,
                   SQL("SELECT number, benchmark, metric, unit, higher_is_better, threshold,"
                       " decides, former, is_former, authority FROM series"
                       " WHERE project_id = $1 AND number >= $2 AND number < $3",
                       INTEGER(catalog->project_id), INTEGER((gint64)index * SHELF_SIZE),
                       INTEGER((gint64)(index + 1) * SHELF_SIZE)),
                   shelve, catalog);
    }

    const SeriesInfo *series = (SeriesInfo *)catalog->shelves->pdata[index] + number % SHELF_SIZE;
    return series->number ? series : NULL;
}

size_t catalog_lineage(Catalog *catalog, int number, int numbers[MAX_FORMER_NAMES])
{
    size_t count = 0;
    for (const SeriesInfo *series;
         number && count < MAX_FORMER_NAMES && (series = catalog_get(catalog, number));
         number = series->former)
        numbers[count++] = number;
    return count;
}

static int count_series(Transaction *transaction, gint64 project_id)
{
    return (int)query_integer(
        transaction,
        SQL("SELECT max(number) FROM series WHERE project_id = $1", INTEGER(project_id)));
}

int store_find_series(Transaction *transaction, gint64 project_id, const char *benchmark,
                      const char *metric)
{
    return (int)query_integer(
        transaction,
        SQL("SELECT number FROM series WHERE project_id = $1 AND benchmark = $2 AND metric = $3",
            INTEGER(project_id), TEXT(benchmark), TEXT(metric)));
}

/* A measurement in search of its number, which is negative if the series has another unit. */
typedef struct {
    const char *benchmark, *metric, *unit;
    int *number;
} Wanted;

static int compare_names(const void *left, const void *right)
{
    const Wanted *a = left, *b = right;
    int order = strcmp(a->benchmark, b->benchmark);
    return order ? order : strcmp(a->metric, b->metric);
}

static void match_series(const Value *columns, void *data)
{
    const GArray *all = data;
    Wanted key = { .benchmark = columns[1].text, .metric = columns[2].text };
    const Wanted *found = bsearch(&key, all->data, all->len, sizeof key, compare_names);

    if (found)
        *found->number = g_str_equal(found->unit, columns[3].text) ? (int)columns[0].integer : -1;
}

#define SELECT_NAMES "SELECT number, benchmark, metric, unit FROM series WHERE project_id = $1"

static void find_numbers(Transaction *transaction, gint64 project_id, GArray *all, int known)
{
    qsort(all->data, all->len, sizeof(Wanted), compare_names);

    if ((gint64)all->len * LOOKUP_COST >= known) {
        query_each(transaction, SQL(SELECT_NAMES, INTEGER(project_id)), match_series, all);
        return;
    }
    for (const Wanted *one = (Wanted *)all->data; one < (Wanted *)all->data + all->len; one++)
        query_each(transaction,
                   SQL(SELECT_NAMES " AND benchmark = $2 AND metric = $3", INTEGER(project_id),
                       TEXT(one->benchmark), TEXT(one->metric)),
                   match_series, all);
}

static int compare_integers(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

GArray *store_find_many_series(Transaction *transaction, gint64 project_id, const json_t *rows)
{
    g_autofree int *numbers = g_new0(int, json_array_size(rows) + 1);
    g_autoptr(GArray) all = g_array_sized_new(FALSE, FALSE, sizeof(Wanted), 1);

    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        Wanted wanted = { json_get_text(row, "benchmark"), json_get_text(row, "metric"),
                          json_get_text(row, "unit"), &numbers[i] };
        if (wanted.benchmark && wanted.metric && wanted.unit)
            g_array_append_val(all, wanted);
    }
    find_numbers(transaction, project_id, all, count_series(transaction, project_id));

    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    for (i = 0; i < json_array_size(rows); i++)
        if (numbers[i] > 0)
            g_array_append_val(found, numbers[i]);
    g_array_sort(found, compare_integers);
    return found;
}

json_t *store_list_metrics(Transaction *transaction, gint64 project_id, const char *benchmark)
{
    return query_rows(transaction, SQL("SELECT metric FROM series WHERE project_id = $1"
                                       " AND benchmark = $2 ORDER BY metric",
                                       INTEGER(project_id), TEXT(benchmark)));
}

static int add_series(Transaction *transaction, gint64 project_id, const Measurement *measurement,
                      bool has_other_unit, int *count)
{
    g_autofree char *metric =
        has_other_unit ? g_strdup_printf("%s (%s)", measurement->metric, measurement->unit)
                       : g_strdup(measurement->metric);
    int number = has_other_unit
                     ? store_find_series(transaction, project_id, measurement->benchmark, metric)
                     : 0;
    if (number)
        return number;

    query_send(transaction,
               SQL("INSERT INTO series (project_id, number, benchmark, metric, unit,"
                   " higher_is_better) VALUES ($1, $2, $3, $4, $5, $6)",
                   INTEGER(project_id), INTEGER(*count + 1), TEXT(measurement->benchmark),
                   TEXT(metric), TEXT(measurement->unit), FLAG(measurement->higher_is_better)));
    return ++*count;
}

/* The plain name is kept for workers, even before they have measured anything. */
static bool has_foreign_unit(const Measurement *measurement)
{
    const Metric *own = metric_find(measurement->metric);
    return own && g_str_equal(own->name, measurement->metric) &&
           !g_str_equal(own->unit, measurement->unit);
}

int *store_number_series(Transaction *transaction, gint64 project_id, const GPtrArray *measurements)
{
    int *numbers = g_new0(int, measurements->len + 1);
    g_autoptr(GArray) all = g_array_sized_new(FALSE, FALSE, sizeof(Wanted), measurements->len + 1);
    for (guint i = 0; i < measurements->len; i++) {
        const Measurement *one = measurements->pdata[i];
        g_array_append_vals(all, &(Wanted){ one->benchmark, one->metric, one->unit, &numbers[i] },
                            1);
    }

    int known = count_series(transaction, project_id), count = known;
    find_numbers(transaction, project_id, all, known);
    for (guint i = 0; i < measurements->len; i++)
        if (numbers[i] == 0)
            numbers[i] =
                has_foreign_unit(measurements->pdata[i])
                    ? -1
                    : add_series(transaction, project_id, measurements->pdata[i], false, &count);
    for (guint i = 0; i < measurements->len; i++)
        if (numbers[i] < 0)
            numbers[i] = add_series(transaction, project_id, measurements->pdata[i], true, &count);

    if (count > known)
        store_link_former_names(transaction, project_id);
    return numbers;
}

void store_adopt_directions(Transaction *transaction, gint64 project_id,
                            const GPtrArray *measurements, const int *numbers, Authority authority)
{
    g_autoptr(Catalog) catalog = catalog_new(transaction, project_id);

    for (guint i = 0; i < measurements->len; i++) {
        const Measurement *one = measurements->pdata[i];
        const SeriesInfo *series = one->states_better ? catalog_get(catalog, numbers[i]) : NULL;
        if (!series || series->authority > authority ||
            (series->authority == authority && series->higher_is_better == one->higher_is_better))
            continue;

        SeriesInfo directed = *series;
        directed.higher_is_better = one->higher_is_better;
        directed.authority = authority;
        store_change_series(transaction, project_id, &directed);
    }
}

typedef struct {
    SeriesVisitor visit;
    void *data;
} Visit;

static void visit_names(const Value *columns, void *data)
{
    const Visit *visit = data;
    visit->visit(&(SeriesInfo){ .number = (int)columns[0].integer,
                                .benchmark = columns[1].text,
                                .metric = columns[2].text,
                                .unit = columns[3].text },
                 visit->data);
}

void store_visit_series(Transaction *transaction, gint64 project_id, SeriesVisitor visit,
                        void *data)
{
    query_each(
        transaction,
        SQL(SELECT_NAMES " AND NOT is_former ORDER BY benchmark, metric", INTEGER(project_id)),
        visit_names, &(Visit){ visit, data });
}

void store_change_series(Transaction *transaction, gint64 project_id, const SeriesInfo *series)
{
    query_send(transaction,
               SQL("UPDATE series SET higher_is_better = $3, threshold = NULLIF($4, 0),"
                   " decides = CASE WHEN $5 THEN $6 END, authority = $7"
                   " WHERE project_id = $1 AND number = $2",
                   INTEGER(project_id), INTEGER(series->number), FLAG(series->higher_is_better),
                   REAL(series->threshold), FLAG(series->deciding != DECIDES_BY_METRIC),
                   FLAG(series->deciding == DECIDES_ALWAYS), INTEGER(series->authority)));
}
