#include "tests/unit/unit.h"

#include "core/recipe/recipe.h"

#define ONE_BENCHMARK "benchmarks:\n  - name: parse\n    run: ./bench\n"

static Recipe *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    Recipe *recipe = recipe_parse(text, strlen(text), &error);
    assert_string_equal(error ? error->message : "", "");
    return recipe;
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(recipe_parse(text, strlen(text), &error));
    assert_int_equal(error_kind(error), ERROR_INVALID);
    assert_contains(error->message, message);
}

TEST(every_key_is_read)
{
    g_autoptr(Recipe) recipe = parse("build: make\n"
                                     "cpu: native\n"
                                     "thresholds: {instructions: 1%, max_rss: 2.5 %}\n"
                                     "decide: [max_rss]\n"
                                     "benchmarks:\n"
                                     "  - {name: a, setup: ./fill, run: ./a, threshold: 0.5%}\n"
                                     "  - {name: b, run: ./b}\n");
    const Metric *instructions = metric_find("instructions"), *memory = metric_find("max_rss");

    assert_string_equal(recipe->build, "make");
    assert_true(recipe->native_cpu);
    assert_string_equal(recipe_find(recipe, "a")->setup, "./fill");
    assert_float_equal(recipe_floor(recipe, "a", instructions), 0.5, 0);
    assert_float_equal(recipe_floor(recipe, "b", instructions), 1, 0);
    assert_float_equal(recipe_floor(recipe, "a", memory), 2.5, 0);
    assert_float_equal(recipe_floor(recipe, "a", metric_find("wall_time")), 10, 0);
    assert_true(recipe_lets_decide(recipe, memory));
    assert_false(recipe_lets_decide(recipe, metric_find("cpu_time")));
}

TEST(files_as_people_save_them_mean_the_same)
{
    static const char *const spellings[] = {
        "\xEF\xBB\xBF" ONE_BENCHMARK,
        "benchmarks:\r\n  - name: parse\r\n    run: ./bench\r\n",
        "# Our benchmarks\n\n---\n\n" ONE_BENCHMARK "\n\n...\n",
        "Benchmarks:\n- NAME: parse  \n  Run: |\n    ./bench\n",
        "build:\n" ONE_BENCHMARK "---\n",
        "{\"benchmarks\": [{\"name\": \"parse\", \"run\": \"./bench\"}]}",
    };
    g_autoptr(Recipe) clean = parse(ONE_BENCHMARK);
    g_autofree char *expected = recipe_definition(clean, clean->benchmarks->pdata[0]);

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Recipe) recipe = parse(spellings[i]);
        g_autofree char *definition = recipe_definition(recipe, recipe->benchmarks->pdata[0]);
        assert_string_equal(definition, expected);
        assert_null(recipe->build);
    }
}

TEST(mistakes_name_their_line)
{
    assert_refused(ONE_BENCHMARK "    treshold: 1%\n", "line 4: unknown key 'treshold'");
    assert_refused(ONE_BENCHMARK "    threshold: 0.5\n", "line 4: threshold must be a percentage");
    assert_refused(ONE_BENCHMARK "    threshold: 0,5%\n", "such as 0.5%, not '0,5%'");
    assert_refused(ONE_BENCHMARK "    threshold: nan%\n", "must be a percentage");
    assert_refused(ONE_BENCHMARK "    run: ./other\n", "line 4: 'run' stands twice");
    assert_refused(ONE_BENCHMARK "  - {name: parse, run: x}\n", "line 4: two benchmarks are named");
    assert_refused(ONE_BENCHMARK "  - name: other\n", "line 4: 'run' is missing");
    assert_refused(ONE_BENCHMARK "decide: [speed]\n", "line 4: unknown metric 'speed'");
    assert_refused(ONE_BENCHMARK "---\nbuild: make\n", "line 5: a second document");
    assert_refused("benchmarks:\n  parse:\n    run: x\n", "line 2: benchmarks must be a list");
    assert_refused("benchmarks:\n\t- name: a\n", "indent with spaces");
    assert_refused("```yaml\n" ONE_BENCHMARK "```\n", "remove the Markdown fence");
    assert_refused("build:\u00A0make\n" ONE_BENCHMARK, "no-break space");
    assert_refused("build: [make, install]\n", "line 1: build must be text");
    assert_refused("build: make\n# caf\xE9\n", "line 2: ");
    assert_refused("build: \"a\\0b\"\n", "NUL");
    assert_refused("# nothing yet\n", "empty");
}

TEST(deep_nesting_is_refused)
{
    g_autofree char *brackets = g_strnfill(RECIPE_MAX_SIZE, '[');
    assert_refused(brackets, "nested deeper than");
}

TEST(a_threshold_is_no_part_of_the_definition)
{
    g_autoptr(Recipe) plain = parse(ONE_BENCHMARK);
    g_autoptr(Recipe) lenient = parse(ONE_BENCHMARK "    threshold: 50%\n");
    g_autoptr(Recipe) prepared = parse(ONE_BENCHMARK "    setup: ./fill\n");

    g_autofree char *a = recipe_definition(plain, plain->benchmarks->pdata[0]);
    g_autofree char *b = recipe_definition(lenient, lenient->benchmarks->pdata[0]);
    g_autofree char *c = recipe_definition(prepared, prepared->benchmarks->pdata[0]);
    assert_string_equal(a, b);
    assert_string_not_equal(a, c);
}

RUN_TESTS(cmocka_unit_test(every_key_is_read),
          cmocka_unit_test(files_as_people_save_them_mean_the_same),
          cmocka_unit_test(mistakes_name_their_line), cmocka_unit_test(deep_nesting_is_refused),
          cmocka_unit_test(a_threshold_is_no_part_of_the_definition))
