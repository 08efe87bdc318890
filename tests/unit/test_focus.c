#include "tests/unit/unit.h"

#include "worker/explain/focus.h"

TEST(a_context_that_claims_too_much_still_scales_its_blocks_up)
{
    Image image = { "/tare/src/words", (Binary *)&image };
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    g_autoptr(Execution) whole = execution_new_view(&(Execution){ .images = images });

    Routine *routine = execution_add_routine(whole, &image, &(Symbol){ .name = "parse" });
    g_array_append_val(routine->blocks, ((Block){ .executions = 4, .instructions = 1 }));
    whole->instructions = routine->instructions = 4;
    g_array_append_val(whole->contexts,
                       ((Context){ .routine = routine, .instructions = G_MAXUINT64 - 1 }));

    g_autoptr(Execution) focused = execution_focus(whole, "parse", 1);
    assert_int_equal(focused->instructions, 1ULL << 63);
}

RUN_TESTS(cmocka_unit_test(a_context_that_claims_too_much_still_scales_its_blocks_up))
