/* series.h - a project's benchmarks and metrics. Each pair has a number, by which cells name it. */
#pragma once

#include "core/formats/formats.h"
#include "server/store/database.h"

/* How many former names are followed. */
#define MAX_FORMER_NAMES 16

typedef enum {
    DECIDES_BY_METRIC,
    DECIDES_ALWAYS,
    DECIDES_NEVER,
} Deciding;

/* Who gave a series its direction. Each overrules those above it, and its own earlier word. */
typedef enum {
    AUTHORITY_GUESS,
    AUTHORITY_REVIEW,
    AUTHORITY_BRANCH,
    AUTHORITY_ADMINISTRATOR,
} Authority;

typedef struct {
    int number, former; /* 0 for none. */
    const char *benchmark, *metric, *unit;
    bool higher_is_better; /* Of its imported values. */
    Authority authority;
    bool is_former; /* Another continues it. */
    Deciding deciding;
    double threshold; /* In percent; 0 if it has none of its own. */
} SeriesInfo;

/* "lower" or "higher". For what workers measure it is lower, whatever an upload has said. */
const char *series_better(const SeriesInfo *series, bool is_imported);

/* Reads series as they are asked for, and keeps them. It lasts no longer than the transaction. */
typedef struct Catalog Catalog;

Catalog *catalog_new(Transaction *transaction, gint64 project_id);
void catalog_free(Catalog *catalog);

/* NULL if there is none. */
const SeriesInfo *catalog_get(Catalog *catalog, int number);

/* Fills `numbers` with the series' own and then those of its former names. Returns how many. */
size_t catalog_lineage(Catalog *catalog, int number, int numbers[MAX_FORMER_NAMES]);

int store_find_series(Transaction *transaction, gint64 project_id, const char *benchmark,
                      const char *metric);

/* The numbers of those rows, each with a benchmark and a metric, that have a series; in order. */
GArray *store_find_many_series(Transaction *transaction, gint64 project_id, const json_t *rows);

/* Rows of {metric}. */
json_t *store_list_metrics(Transaction *transaction, gint64 project_id, const char *benchmark);

/* The number of each Measurement's series, which is added if need be. A metric that comes in
 * another unit than before, or than tare measures it in, is another series, "METRIC (UNIT)". */
int *store_number_series(Transaction *transaction, gint64 project_id,
                         const GPtrArray *measurements);

/* Gives those series the directions that their measurements state. */
void store_adopt_directions(Transaction *transaction, gint64 project_id,
                            const GPtrArray *measurements, const int *numbers, Authority authority);

/* In the order of their names. Only the number and the names are filled in. */
typedef void (*SeriesVisitor)(const SeriesInfo *series, void *data);
void store_visit_series(Transaction *transaction, gint64 project_id, SeriesVisitor visit,
                        void *data);

void store_change_series(Transaction *transaction, gint64 project_id, const SeriesInfo *series);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
