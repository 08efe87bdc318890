/* files.c - targets for the files that users send, or have in their trees. */
#include "tests/fuzz/targets.h"

#include "core/formats/formats.h"
#include "core/formats/words.h"
#include "core/history/cell.h"
#include "core/manifests/manifests.h"
#include "core/parts/plan.h"
#include "core/patch/patch.h"
#include "core/verdict/verdict.h"
#include "worker/explain/source_text.h"
#include "worker/sandbox/vet/directives.h"
#include "worker/source/gitmodules.h"
#include "worker/steps/hazards.h"

#include <math.h>
#include <string.h>

/* Reads the bytes, checks the result, and writes down all that it holds. */
typedef bool Reader(Given given, GString *told, GError **error);

static const char *tell(Reader *read, Given given)
{
    g_autoptr(GError) error = NULL;
    GString *told = g_string_new(NULL);
    bool is_read = read(given, told, &error);

    if (!expect_outcome(is_read, error)) {
        expect_of(error->message, error_is_refusal(error));
        g_string_assign(told, "refused");
    }
    return kept(g_string_free(told, FALSE));
}

static void read_both_ways(Reader *read, Given given)
{
    const char *told = tell(read, given), *saved = saved_on_windows(given);
    if (!saved)
        return;

    const char *told_again = tell(read, (Given){ saved, strlen(saved), given.option });
    expect_of(kept(g_strconcat(told, "\nbut with CRLF\n", told_again, NULL)),
              g_str_equal(told, told_again));
}

static void tell_hunk(const PatchHunk *hunk, GString *told)
{
    guint old = 0, new = 0;
    const char *end = hunk->lines->str + hunk->lines->len;

    for (const char *at = hunk->lines->str; at < end; at = (char *)memchr(at, '\n', end - at) + 1) {
        expect(*at && strchr(" +-\\", *at) && end[-1] == '\n');
        old += *at == ' ' || *at == '-';
        new += *at == ' ' || *at == '+';
    }
    expect_of(hunk->header, old == hunk->old_count && new == hunk->new_count);
    g_string_append_printf(told, "at %u\n%s", hunk->old_start, hunk->lines->str);
}

static void tell_step(const PatchStep *step, GString *told)
{
    expect(step->files->len > 0);
    for (guint i = 0; i < step->files->len; i++) {
        const PatchFile *file = step->files->pdata[i];
        expect(file->old_name && file->new_name);
        g_string_append_printf(told, "%d %s %s %o\n", file->action, file->old_name, file->new_name,
                               file->new_mode);
        g_ptr_array_foreach(file->hunks, (GFunc)tell_hunk, told);
    }
}

static bool read_patch(Given given, GString *told, GError **error)
{
    g_autoptr(GBytes) saved = g_bytes_new(given.text, given.size);
    g_autoptr(Patch) patch = patch_parse(saved, error);
    if (!patch)
        return false;

    const char *const texts[] = { patch->title, patch->review, patch->base_commit };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        expect(!texts[i] || g_utf8_validate(texts[i], -1, NULL));
        g_string_append_printf(told, "%s\n", texts[i] ? texts[i] : "");
    }

    expect(patch->steps->len > 0);
    g_ptr_array_foreach(patch->steps, (GFunc)tell_step, told);
    return true;
}

static const char *with_next_letter(const char *text)
{
    GString *changed = g_string_new(text);
    g_string_replace(changed, "Å", "Æ", 0);
    return kept(g_string_free(changed, FALSE));
}

/* The second byte of "Å" is a line break in Latin-1. */
static void read_with_other_letter(Reader *read, Given given)
{
    const char *other = with_next_letter(given.text);
    if (strlen(other) != given.size || !strstr(given.text, "Å") || strstr(given.text, "Æ"))
        return;

    const char *told = with_next_letter(tell(read, given));
    expect_of(told,
              g_str_equal(told, with_next_letter(tell(read, (Given){ other, given.size, NULL }))));
}

void try_patch(Given given)
{
    read_both_ways(read_patch, given);
    read_with_other_letter(read_patch, given);
}

static void tell_first_part(Recipe *recipe, GString *told)
{
    Recipes recipes = { recipe, recipe, NULL };
    g_autoptr(json_t) plan = plan_make(&recipes, NULL, NULL), report = report_new();
    if (json_array_size(plan) == 0)
        return;

    g_string_append(told, kept(json_print(plan)));
    g_autoptr(GError) error = NULL;
    bool is_narrowed = plan_narrow(&recipes, json_array_get(plan, 0), report, &error);
    expect_outcome(is_narrowed, error);
}

static bool read_recipe(Given given, GString *told, GError **error)
{
    g_autoptr(Recipe) recipe = recipe_parse(given.text, given.size, error);
    if (!recipe)
        return false;

    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        const Benchmark *benchmark = recipe->benchmarks->pdata[i];
        double floor = recipe_floor(recipe, benchmark->name, metric_find(METRIC_INSTRUCTIONS));

        expect(*benchmark->name && *benchmark->run && isfinite(floor) && floor > 0);
        expect(recipe_find(recipe, benchmark->name) == benchmark);
        g_string_append_printf(told, "%s %g %s\n", benchmark->name, floor,
                               kept(recipe_definition(recipe, benchmark)));
    }
    tell_first_part(recipe, told);
    return true;
}

void try_recipe(Given given)
{
    read_both_ways(read_recipe, given);
}

static void tell_measurement(const Measurement *measurement, GString *told)
{
    expect(measurement->samples->len > 0);
    expect(isfinite(measurement->resolution) && measurement->resolution >= 0);

    const char *names =
        kept(g_strjoin("\n", measurement->benchmark, measurement->metric, measurement->unit, NULL));
    expect_of(names, g_utf8_validate(names, -1, NULL));
    g_string_append(told, names);

    for (guint i = 0; i < measurement->samples->len; i++) {
        expect(isfinite(g_array_index(measurement->samples, double, i)));
        g_string_append_printf(told, " %a", g_array_index(measurement->samples, double, i));
    }

    Cell cell = cell_of_samples(measurement->samples);
    expect(isfinite(cell.value) && isfinite(cell.error));
}

static bool read_results(Given given, GString *told, GError **error)
{
    g_autoptr(Results) results =
        format_parse(format_find(given.option, NULL), given.text, given.size, error);
    if (!results)
        return false;

    expect(results->measurements->len > 0);
    g_ptr_array_foreach(results->measurements, (GFunc)tell_measurement, told);
    return true;
}

static bool read_output(Given given, GString *told, GError **error)
{
    g_autoptr(GBytes) out = g_bytes_new(given.text, given.size);
    g_autoptr(Results) results =
        format_parse_output(format_find(given.option, NULL), out, NULL, error);
    if (results)
        g_ptr_array_foreach(results->measurements, (GFunc)tell_measurement, told);
    return results;
}

/* Short numbers are read without strtod, and must come out the same. */
static void try_numbers(const char *text)
{
    g_auto(Line) line = { .rest = text };
    while (line_next(&line))
        for (GStrv word = line.words; *word; word++)
            expect_of(*word, !word_is_number(*word) ||
                                 word_number(*word).value == g_ascii_strtod(*word, NULL));
}

void try_results(Given given)
{
    try_numbers(given.text);
    read_both_ways(read_results, given);
    tell(read_output, given);
}

static bool read_manifest(Given given, GString *told, GError **error)
{
    g_autoptr(GBytes) file = g_bytes_new(given.text, given.size);
    g_autoptr(json_t) added = manifest_compare(given.option, NULL, file, error);
    if (!added)
        return false;

    g_autoptr(json_t) moved = manifest_compare(given.option, file, file, NULL);
    expect(moved && json_array_size(moved) == 0);
    g_string_append(told, kept(json_print(added)));
    return true;
}

void try_manifest(Given given)
{
    read_both_ways(read_manifest, given);
}

void try_gitmodules(Given given)
{
    g_autofree char *settings = memcpy(g_malloc0(given.size + 2), given.text, given.size);
    g_autoptr(GPtrArray) modules = gitmodules_of_settings(settings);
    for (guint i = 0; i < modules->len; i++)
        expect(((Module *)modules->pdata[i])->name);
}

static void expect_macro(const char *name, const char *body, void *source)
{
    expect_of(name, strstr(source, name) && body);
}

void try_source_text(Given given)
{
    g_auto(GStrv) lines = g_strsplit(given.text, "\n", -1);
    text_visit_macros(lines, expect_macro, (void *)given.text);

    hazards_in_file("/src", "a.go", given.text, given.size);
    hazards_in_file("/src", "a.s", given.text, given.size);

    g_autofree char *bytes = g_memdup2(given.text, given.size);
    if (bytes && has_match("\\A\\.incbin \"", given.text))
        expect(makes_assembler_read(bytes, bytes + given.size));
    else if (bytes)
        makes_assembler_read(bytes, bytes + given.size);

    bool is_in_comment = false;
    for (guint i = 0; lines[i]; i++) {
        const char *code = kept(text_code_of("a.c", lines[i], &is_in_comment));
        const char *name = kept(text_defined_name(lines, i));

        expect_of(code, strlen(code) <= strlen(lines[i]));
        expect_of(name, !name || strstr(given.text, name));
        kept(text_code_of(lines[0], lines[i], &(bool){ false }));
        text_sets_flags("Makefile", lines[i]);
    }
}
