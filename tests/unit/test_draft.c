#include "tests/unit/unit.h"

#include "core/recipe/draft.h"
#include "core/recipe/recipe.h"

TEST(a_command_comes_back_whatever_it_holds)
{
    const char *command = "./a \u2028 build: b \uFFFF\x7F\xC2\x85 \"\\ \U0001F422";
    g_autoptr(Draft) draft = draft_new();
    draft_add_benchmark(draft, " ", g_strdup(command), NULL)->remark = g_strdup(command);

    g_autofree char *text = draft_print(draft);
    g_autoptr(Recipe) recipe = recipe_parse(text, strlen(text), NULL);
    assert_non_null(recipe);
    assert_null(recipe->build);
    assert_string_equal(recipe_find(recipe, "benchmark")->run, command);
}

RUN_TESTS(cmocka_unit_test(a_command_comes_back_whatever_it_holds))
