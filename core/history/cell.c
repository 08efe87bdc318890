#include "core/history/cell.h"

#include "core/verdict/statistics.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    HAS_SAMPLES = 1,
    HAS_STEP = 2,
    HAS_DEFINITION = 4,
    IS_PROVISIONAL = 8,
    IS_OPTIONAL = 16
};

/* Of normal samples: how much less exact their median is than their mean, and their deviation as a
 * multiple of their median distance from the median. */
#define MEDIAN_INEFFICIENCY 1.2533
#define DEVIATIONS_PER_DISTANCE 1.4826

/* With this many samples, a few wild ones no longer count. */
#define ENOUGH_TO_TRIM 10

static double spread_of(const double *values, size_t count, double median)
{
    double deviation = statistics_deviation(values, count);
    if (count < ENOUGH_TO_TRIM)
        return deviation;

    g_autofree double *distances = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - median);
    return fmin(deviation, 2 * DEVIATIONS_PER_DISTANCE * statistics_median(distances, count));
}

Cell cell_of_samples(const GArray *samples)
{
    const double *values = (const double *)samples->data;
    if (samples->len == 1)
        return (Cell){ .value = values[0], .count = 1 };

    double median = CLAMP(statistics_median(values, samples->len), -G_MAXDOUBLE, G_MAXDOUBLE);
    double error =
        MEDIAN_INEFFICIENCY * spread_of(values, samples->len, median) / sqrt((double)samples->len);
    return (
        Cell){ .value = median, .error = (float)fmin(error, G_MAXFLOAT), .count = samples->len };
}

static inline bool take(CellReader *reader, void *field, size_t size)
{
    if (!reader->at || (size_t)(reader->end - reader->at) < size)
        return false;

    memcpy(field, reader->at, size);
    reader->at += size;
    return true;
}

#define TAKE(field) take(reader, &(field), sizeof(field))

bool cell_read(CellReader *reader, Cell *cell)
{
    guint8 slot, flags;
    if (!TAKE(slot) || !TAKE(flags))
        return false;

    *cell = (Cell){
        .series = reader->block * BLOCK_SIZE + slot % BLOCK_SIZE,
        .count = 1,
        .is_provisional = flags & IS_PROVISIONAL,
        .is_optional = flags & IS_OPTIONAL,
    };
    return TAKE(cell->value) &&
           (!(flags & HAS_SAMPLES) || (TAKE(cell->count) && TAKE(cell->error))) &&
           (!(flags & HAS_STEP) || TAKE(cell->step)) &&
           (!(flags & HAS_DEFINITION) || TAKE(cell->definition));
}

CellReader cell_reader(const guint8 *bytes, size_t size, int block)
{
    return (CellReader){ bytes, size ? bytes + size : bytes, block };
}

bool cell_find(CellReader *reader, int series, Cell *cell)
{
    while (cell_read(reader, cell))
        if (cell->series == series)
            return true;
    return false;
}

static CellReader reader_of(GBytes *bytes, int block)
{
    size_t size = 0;
    const guint8 *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return cell_reader(data, size, block);
}

void block_unpack(Block *block, int number, GBytes *cells, GBytes *samples)
{
    block_clear(block);
    block->number = number;

    CellReader reader = reader_of(cells, number), rest = reader_of(samples, number);
    for (Cell cell; cell_read(&reader, &cell);) {
        GArray *values = g_array_new(FALSE, TRUE, sizeof(double));
        size_t size = cell.count * sizeof(double);

        if (cell.count > 1 && size <= (size_t)(rest.end - rest.at))
            take(&rest, g_array_set_size(values, cell.count)->data, size);
        else
            g_array_append_val(values, cell.value);

        /* Packed again, a cell whose samples are lost must not claim the next one's. */
        cell.count = values->len;
        g_clear_pointer(&block->samples[cell.series % BLOCK_SIZE], g_array_unref);

        block->cells[cell.series % BLOCK_SIZE] = cell;
        block->samples[cell.series % BLOCK_SIZE] = values;
    }
}

#define PUT(field) g_byte_array_append(bytes, (const guint8 *)&(field), sizeof(field))

static void write_cell(GByteArray *bytes, guint8 slot, const Cell *cell)
{
    guint8 flags = (cell->count > 1 ? HAS_SAMPLES : 0) | (cell->step > 0 ? HAS_STEP : 0) |
                   (cell->definition ? HAS_DEFINITION : 0) |
                   (cell->is_provisional ? IS_PROVISIONAL : 0) |
                   (cell->is_optional ? IS_OPTIONAL : 0);
    PUT(slot);
    PUT(flags);
    PUT(cell->value);

    if (flags & HAS_SAMPLES) {
        PUT(cell->count);
        PUT(cell->error);
    }
    if (flags & HAS_STEP)
        PUT(cell->step);
    if (flags & HAS_DEFINITION)
        PUT(cell->definition);
}

GBytes *block_pack_cells(const Block *block)
{
    GByteArray *bytes = g_byte_array_sized_new(BLOCK_SIZE * sizeof(Cell));
    for (int slot = 0; slot < BLOCK_SIZE; slot++)
        if (block->cells[slot].count > 0)
            write_cell(bytes, slot, &block->cells[slot]);
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *block_pack_samples(const Block *block)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int slot = 0; slot < BLOCK_SIZE; slot++)
        if (block->cells[slot].count > 1)
            g_byte_array_append(bytes, (const guint8 *)block->samples[slot]->data,
                                block->samples[slot]->len * sizeof(double));
    return bytes->len ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

void block_clear(Block *block)
{
    for (int slot = 0; slot < BLOCK_SIZE; slot++)
        g_clear_pointer(&block->samples[slot], g_array_unref);
    *block = (Block){ 0 };
}
