/* test_trim.c - the cache keeps to its limit, though it seldom looks at its entries. */
#include "tests/unit/unit.h"

#include "worker/disk/cache.h"
#include "worker/disk/files.h"

#define KIB ((size_t)1 << 10)
#define LIMIT (1024 * KIB)

static char *cache_here(void)
{
    return g_canonicalize_filename("cache", NULL);
}

static void add(const char *key, size_t size, bool is_growth)
{
    g_autofree char *cache = cache_here(), *bytes = g_strnfill(size, 'x');
    g_autofree char *name = g_uuid_string_random();
    g_autoptr(CacheEntry) entry = cache_hold(cache, key, HOLD_SHARED, NULL);

    assert_true(cache_entry_write_note(entry, name, bytes, NULL));
    if (is_growth)
        cache_entry_grow(entry, size);
    else
        cache_entry_measure(entry);
}

static guint64 size_after_trim(void)
{
    g_autofree char *cache = cache_here();
    cache_trim(cache, LIMIT);
    return files_size("cache/entries");
}

TEST(new_and_growing_entries_stay_within_the_limit)
{
    g_autoptr(GRand) draw = g_rand_new_with_seed(1);
    guint64 most = 0;

    for (int i = 0; i < 150; i++) {
        g_autofree char *key = g_strdup_printf("%d", g_rand_int_range(draw, 0, 30));
        add(key, g_rand_int_range(draw, 1, 30) * 4 * KIB, g_rand_boolean(draw));

        guint64 size = size_after_trim();
        assert_in_range(size, 0, LIMIT + LIMIT / 8); /* Notes and folders are not all counted. */
        most = MAX(most, size);
    }
    assert_true(most > LIMIT - LIMIT / 8);
}

TEST(a_damaged_ledger_hides_nothing)
{
    static const char zeros[16];

    for (size_t length = 0; length <= sizeof zeros; length += 4) {
        size_after_trim();
        add("large", 2 * LIMIT, false);
        assert_true(g_file_set_contents("cache/ledger", zeros, (gssize)length, NULL));
        assert_in_range(size_after_trim(), 0, LIMIT);
    }
}

RUN_TESTS(cmocka_unit_test(new_and_growing_entries_stay_within_the_limit),
          cmocka_unit_test(a_damaged_ledger_hides_nothing))
