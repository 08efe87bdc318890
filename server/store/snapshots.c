#include "server/store/snapshots.h"

#include "server/store/query.h"

#include <stdlib.h>
#include <string.h>

#define SELECT_SNAPSHOTS                                                                \
    "SELECT snapshots.id, environment_id, name, imported, blocks, CAST(cases AS TEXT)," \
    " base_id, (SELECT hash FROM commits WHERE commits.id = base_id)"                   \
    " FROM snapshots JOIN environments ON environments.id = environment_id WHERE "
#define LAST_USED_FIRST " ORDER BY updated_at DESC, snapshots.id DESC"

void snapshot_free(Snapshot *snapshot)
{
    g_free(snapshot->environment);
    g_free(snapshot->base);
    json_decref(snapshot->cases);
    g_byte_array_unref(snapshot->blocks);
    block_clear(&snapshot->last_read);
    g_free(snapshot);
}

bool snapshot_has_failure(const Snapshot *snapshot, const char *name)
{
    return json_is_integer(json_object_get(snapshot->cases, name)) ||
           g_strcmp0(json_get_text(snapshot->cases, name), CASE_FAILED) == 0;
}

static gint64 find_environment(Transaction *transaction, gint64 project_id, const char *name,
                               bool is_imported)
{
    return query_integer(
        transaction,
        SQL("SELECT id FROM environments WHERE project_id = $1 AND name = $2 AND imported = $3",
            INTEGER(project_id), TEXT(name), FLAG(is_imported)));
}

gint64 store_open_environment(Transaction *transaction, gint64 project_id, const char *name,
                              bool is_imported)
{
    gint64 id = find_environment(transaction, project_id, name, is_imported);
    return id ? id
              : query_integer(transaction,
                              SQL("INSERT INTO environments (project_id, name, imported)"
                                  " VALUES ($1, $2, $3) RETURNING id",
                                  INTEGER(project_id), TEXT(name), FLAG(is_imported)));
}

gint64 store_find_measured_environment(Transaction *transaction, gint64 project_id,
                                       const char *name)
{
    return find_environment(transaction, project_id, name, false);
}

static void take_snapshot(const Value *columns, void *snapshots)
{
    const char *cases = columns[5].text ? columns[5].text : "{}";

    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){
        .id = columns[0].integer,
        .environment_id = columns[1].integer,
        .environment = g_strdup(columns[2].text),
        .is_imported = columns[3].integer,
        .base_id = columns[6].integer,
        .base = g_strdup(columns[7].text),
        .blocks =
            g_byte_array_append(g_byte_array_new(), columns[4].span.data, columns[4].span.size),
        .cases = json_parse(cases, strlen(cases), NULL),
    };
    g_ptr_array_add(snapshots, snapshot);
}

static GPtrArray *list(Transaction *transaction, Query query)
{
    GPtrArray *snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
    query_each(transaction, query, take_snapshot, snapshots);
    return snapshots;
}

GPtrArray *store_list_snapshots(Transaction *transaction, const char *tree, gint64 commit_id)
{
    return list(
        transaction,
        SQL(SELECT_SNAPSHOTS
            "snapshots.id IN (SELECT id FROM snapshots WHERE tree = $1"
            "                 UNION ALL SELECT id FROM snapshots WHERE commit_id = $2)"
            " AND +project_id = (SELECT project_id FROM commits WHERE id = $2)" LAST_USED_FIRST,
            TEXT(tree), INTEGER(commit_id)));
}

GPtrArray *store_list_tree_snapshots(Transaction *transaction, gint64 project_id, const char *tree)
{
    return list(transaction, SQL(SELECT_SNAPSHOTS "tree = $1 AND +project_id = $2" LAST_USED_FIRST,
                                 TEXT(tree), INTEGER(project_id)));
}

Snapshot *store_open_snapshot(Transaction *transaction, gint64 environment_id, const char *tree,
                              gint64 commit_id, gint64 base_id)
{
    gint64 id = query_integer(
        transaction,
        tree ? SQL("INSERT INTO snapshots (environment_id, tree, updated_at) VALUES ($1, $2, $3)"
                   " ON CONFLICT (tree, environment_id) WHERE tree IS NOT NULL"
                   " DO UPDATE SET updated_at = $3 RETURNING id",
                   INTEGER(environment_id), TEXT(tree), NOW)
             : SQL("INSERT INTO snapshots (environment_id, commit_id, updated_at, base_id)"
                   " VALUES ($1, $2, $3, $4) ON CONFLICT (commit_id, environment_id, base_id)"
                   " WHERE commit_id IS NOT NULL DO UPDATE SET updated_at = $3 RETURNING id",
                   INTEGER(environment_id), INTEGER(commit_id), NOW, INTEGER(base_id)));

    g_autoptr(GPtrArray) found =
        list(transaction, SQL(SELECT_SNAPSHOTS "snapshots.id = $1", INTEGER(id)));
    return found->len ? g_ptr_array_steal_index(found, 0) : NULL;
}

static bool has_block(const Snapshot *snapshot, guint number)
{
    return number / 8 < snapshot->blocks->len &&
           (snapshot->blocks->data[number / 8] & (1 << number % 8));
}

static void read_block(Transaction *transaction, gint64 environment_id, gint64 snapshot_id,
                       int number, Block *block)
{
    g_autoptr(GBytes) cells = query_bytes(
        transaction, SQL("SELECT cells FROM blocks WHERE environment_id = $1 AND number = $2 AND "
                         "snapshot_id = $3",
                         INTEGER(environment_id), INTEGER(number), INTEGER(snapshot_id)));
    g_autoptr(GBytes) samples = query_bytes(
        transaction, SQL("SELECT content FROM samples WHERE snapshot_id = $1 AND block = $2",
                         INTEGER(snapshot_id), INTEGER(number)));
    block_unpack(block, number, cells, samples);
}

static void write_block(Transaction *transaction, Snapshot *snapshot, const Block *block)
{
    g_autoptr(GBytes) cells = block_pack_cells(block);
    g_autoptr(GBytes) samples = block_pack_samples(block);

    query_send(transaction,
               SQL("INSERT INTO blocks (environment_id, number, snapshot_id, cells)"
                   " VALUES ($1, $2, $3, $4) ON CONFLICT (environment_id, number, snapshot_id)"
                   " DO UPDATE SET cells = $4",
                   INTEGER(snapshot->environment_id), INTEGER(block->number), INTEGER(snapshot->id),
                   BYTES(cells)));
    if (samples)
        query_send(transaction,
                   SQL("INSERT INTO samples (snapshot_id, block, content) VALUES ($1, $2, $3)"
                       " ON CONFLICT (snapshot_id, block) DO UPDATE SET content = $3",
                       INTEGER(snapshot->id), INTEGER(block->number), BYTES(samples)));

    while (snapshot->blocks->len <= (guint)block->number / 8)
        g_byte_array_append(snapshot->blocks, (const guint8 *)"", 1);
    snapshot->blocks->data[block->number / 8] |= 1 << block->number % 8;
}

/* The same file sent twice is no new evidence. */
static bool holds_already(const GArray *samples, const GArray *more)
{
    return memmem(samples->data, samples->len * sizeof(double), more->data,
                  more->len * sizeof(double)) != NULL;
}

static void add_cell(Block *block, int series, const Measurement *measurement,
                     const Addition *addition)
{
    Cell *cell = &block->cells[series % BLOCK_SIZE];
    GArray **samples = &block->samples[series % BLOCK_SIZE];
    float step = (float)MIN(measurement->resolution, G_MAXFLOAT);

    if (*samples && addition->is_provisional && !cell->is_provisional)
        return;

    if (!*samples || addition->replaces) {
        g_clear_pointer(samples, g_array_unref);
        *samples = g_array_ref(measurement->samples);
    } else if (!holds_already(*samples, measurement->samples)) {
        g_autoptr(GArray) earlier = *samples;
        *samples = g_array_append_vals(g_array_copy(earlier), measurement->samples->data,
                                       measurement->samples->len);
        step = MAX(step, cell->step);
    }

    *cell = cell_of_samples(*samples);
    cell->step = step;
    cell->definition = addition->definition;
    cell->is_provisional = addition->is_provisional;
    cell->is_optional = addition->is_optional;
}

static int compare_numbers(const void *left, const void *right, void *numbers)
{
    return ((int *)numbers)[*(const guint *)left] - ((int *)numbers)[*(const guint *)right];
}

void store_add_to_snapshot(Transaction *transaction, Snapshot *snapshot, const Addition *addition)
{
    guint count = addition->measurements->len;
    g_autofree guint *order = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_numbers, (void *)addition->series);

    for (guint i = 0; i < count;) {
        g_auto(Block) block = { .number = addition->series[order[i]] / BLOCK_SIZE };
        if (has_block(snapshot, block.number))
            read_block(transaction, snapshot->environment_id, snapshot->id, block.number, &block);

        for (; i < count && addition->series[order[i]] / BLOCK_SIZE == block.number; i++)
            add_cell(&block, addition->series[order[i]], addition->measurements->pdata[order[i]],
                     addition);
        write_block(transaction, snapshot, &block);
    }

    g_autoptr(GBytes) blocks = g_bytes_new(snapshot->blocks->data, snapshot->blocks->len);
    query_send(transaction, SQL("UPDATE snapshots SET blocks = $2, cases = $3 WHERE id = $1",
                                INTEGER(snapshot->id), BYTES(blocks), JSON(snapshot->cases)));
}

void store_set_cases(Transaction *transaction, const Snapshot *snapshot)
{
    query_send(transaction, SQL("UPDATE snapshots SET cases = $2 WHERE id = $1",
                                INTEGER(snapshot->id), JSON(snapshot->cases)));
}

static void gather_cells(const Value *columns, void *cells)
{
    CellReader reader =
        cell_reader(columns[1].span.data, columns[1].span.size, (int)columns[0].integer);
    for (Cell cell; cell_read(&reader, &cell);)
        g_array_append_val(cells, cell);
}

GArray *store_read_cells(Transaction *transaction, const Snapshot *snapshot)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Cell));

    /* One statement for each run of blocks that it has. */
    for (guint first = 0, end; first < snapshot->blocks->len * 8; first = end + 1) {
        for (end = first; has_block(snapshot, end);)
            end++;
        if (end > first)
            query_each(transaction,
                       SQL("WITH RECURSIVE run (wanted) AS"
                           " (SELECT $3 UNION ALL SELECT wanted + 1 FROM run WHERE wanted + 1 < $4)"
                           " SELECT wanted, (SELECT cells FROM blocks WHERE environment_id = $1"
                           "  AND number = wanted AND snapshot_id = $2) FROM run ORDER BY wanted",
                           INTEGER(snapshot->environment_id), INTEGER(snapshot->id), INTEGER(first),
                           INTEGER(end)),
                       gather_cells, cells);
    }
    return cells;
}

const GArray *store_read_samples(Transaction *transaction, Snapshot *snapshot, int series)
{
    if (!snapshot->has_read || snapshot->last_read.number != series / BLOCK_SIZE)
        read_block(transaction, snapshot->environment_id, snapshot->id, series / BLOCK_SIZE,
                   &snapshot->last_read);

    snapshot->has_read = true;
    return snapshot->last_read.samples[series % BLOCK_SIZE];
}

GArray *store_copy_samples(Transaction *transaction, gint64 environment_id, gint64 snapshot_id,
                           int series)
{
    g_auto(Block) block = { 0 };
    read_block(transaction, environment_id, snapshot_id, series / BLOCK_SIZE, &block);
    return g_steal_pointer(&block.samples[series % BLOCK_SIZE]);
}
