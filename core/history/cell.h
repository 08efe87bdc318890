/* cell.h - what is stored of one series in one snapshot, and how 32 of them pack into a block.
 *
 * A lone value takes 10 bytes: its slot, its flags and a double. Each flag adds a field. Numbers
 * are little-endian.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define BLOCK_SIZE 32

typedef struct {
    double value;        /* The median. */
    float error;         /* Its standard error; 0 for one sample. */
    float step;          /* Between values that the tool can print; 0 if that is no limit. */
    guint32 count;       /* Of samples; 0 if there is no such cell. */
    guint32 definition;  /* A digest of the benchmark in tare.yml; 0 if it was imported. */
    int series;          /* Its number in the project. */
    bool is_provisional; /* Built on another untrusted tree's cache: no base, and no history. */
    bool is_optional;    /* Its benchmark runs only on request, so other trees may lack it. */
} Cell;

/* A cell with the median and error of these samples, of which there is at least one. */
Cell cell_of_samples(const GArray *samples);

/* Walks the bytes of the block with that number. */
typedef struct {
    const guint8 *at, *end;
    int block;
} CellReader;

CellReader cell_reader(const guint8 *bytes, size_t size, int block);
bool cell_read(CellReader *reader, Cell *cell);
bool cell_find(CellReader *reader, int series, Cell *cell);

/* A block with all its samples. */
typedef struct {
    int number;
    Cell cells[BLOCK_SIZE];
    GArray *samples[BLOCK_SIZE]; /* Of double, for each cell that exists. */
} Block;

/* `samples` may be NULL. */
void block_unpack(Block *block, int number, GBytes *cells, GBytes *samples);
GBytes *block_pack_cells(const Block *block);

/* NULL if no cell has more than one. */
GBytes *block_pack_samples(const Block *block);

void block_clear(Block *block);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Block, block_clear)
