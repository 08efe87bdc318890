#include "tests/unit/unit.h"

#include "core/history/cell.h"

static void put(Block *block, int slot, const double *values, guint count)
{
    block->samples[slot] = g_array_new(FALSE, FALSE, sizeof(double));
    block->cells[slot] = cell_of_samples(g_array_append_vals(block->samples[slot], values, count));
}

static void store_and_read(Block *block, bool loses_samples)
{
    g_autoptr(GBytes) cells = block_pack_cells(block), samples = block_pack_samples(block);
    block_unpack(block, 0, cells, loses_samples ? NULL : samples);
}

TEST(a_cell_whose_samples_are_lost_takes_no_others)
{
    g_auto(Block) block = { 0 };
    put(&block, 0, (double[]){ 1, 2, 3 }, 3);
    store_and_read(&block, true);
    put(&block, 1, (double[]){ 70, 80 }, 2);
    store_and_read(&block, false);

    assert_int_equal(block.samples[0]->len, 1);
    assert_memory_equal(block.samples[0]->data, (double[]){ 2 }, sizeof(double));
    assert_memory_equal(block.samples[1]->data, ((double[]){ 70, 80 }), 2 * sizeof(double));
}

RUN_TESTS(cmocka_unit_test(a_cell_whose_samples_are_lost_takes_no_others))
