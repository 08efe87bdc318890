/* seeded TARGET TRIES LAST FILE... - try the files, and then the same changes to them every time.
 * The file LAST gets each input before it is tried, so it holds the one that failed. */
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_CHANGES 4

static GString *read_seed(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size;
    expect_of(path, g_file_get_contents(path, &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static void free_seed(void *seed)
{
    g_string_free(seed, TRUE);
}

int main(int argc, char **argv)
{
    expect(argc > 4);
    const FuzzTarget *target = fuzz_find(argv[1]);
    guint tries = strtoul(argv[2], NULL, 10);
    int last = open(argv[3], O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func(free_seed);
    for (int i = 4; i < argc; i++)
        g_ptr_array_add(seeds, read_seed(argv[i]));

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < seeds->len + tries; i++) {
        const GString *seed = seeds->pdata[i % seeds->len];
        g_autoptr(GString) input = g_string_new_len(seed->str, (gssize)seed->len);

        int changes = i < seeds->len ? 0 : g_rand_int_range(random, 1, MAX_CHANGES + 1);
        while (changes-- > 0)
            fuzz_mutate(input, seeds->pdata[g_rand_int(random) % seeds->len], random);

        expect(pwrite(last, input->str, input->len, 0) >= 0 && ftruncate(last, input->len) == 0);
        fuzz_try(target, input->str, input->len);
    }
    return close(last);
}
