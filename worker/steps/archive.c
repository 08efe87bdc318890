#include "worker/steps/archive.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/disk/seal.h"
#include "worker/steps/ask.h"

#include <string.h>

/* A reading's profile, its figures and its JSON. */
#define FIGURES "tdbbbttuu"
#define FORM "(ay(" FIGURES ")s)"

/* NULL for a run that is not kept. */
static char *file_for(const Trial *trial, const Counting *counting)
{
    const Job *job = trial->job;
    const Engine *engine = job->workshop->engine;
    if (trial->side != &job->base || job->weighing->fresh || !counting->wants_profile ||
        !engine->pins_clock)
        return NULL;

    g_autofree char *definition = recipe_definition(trial->side->recipe, trial->benchmark);
    g_autofree char *rules = engine->describe(counting->native_cpu);
    g_autofree char *ways =
        g_strdup_printf("%u %u %d %d %d", counting->seed, counting->clock_rate,
                        counting->wants_heap, counting->wants_calls, counting->looks != NULL);
    g_autofree char *key =
        digest_texts(FORM, trial->benchmark->name, definition, rules, ways, NULL);
    return g_build_filename(trial->side->build->content, key, NULL);
}

/* The next job's set-up may make another program. */
static bool may_have_run_code_of_setup(const Trial *trial, GBytes *profile)
{
    if (!trial->setup)
        return false;

    g_autoptr(json_t) answer = ask_about("files", NULL, (Exhibit){ trial, profile }, NULL);
    g_auto(GStrv) paths = wire_unpack_texts(answer);
    for (GStrv path = paths; *path; path++) {
        g_auto(Descriptor) file = files_open_within(trial->setup, *path);
        if (file >= 0)
            return true;
    }
    return !answer;
}

void archive_keep(const Trial *trial, const Counting *counting, const Reading *reading)
{
    g_autofree char *file = file_for(trial, counting);
    if (!file || !reading->profile || may_have_run_code_of_setup(trial, reading->profile))
        return;

    g_autoptr(json_t) rows = json_pack("[O O?]", reading->run, reading->resolutions);
    g_autofree char *text = json_print(rows);
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_new(
        "(@ay(" FIGURES ")s)",
        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, reading->profile, TRUE),
        reading->instructions, reading->seconds, reading->is_threaded, reading->has_read_clock,
        reading->has_heap, reading->heap_allocations, reading->heap_bytes,
        reading->failed_processes, reading->crashed_processes, text));

    g_autofree char *looks = g_strconcat(file, "-looks", NULL);
    if ((!counting->looks || looks_save(counting->looks, looks)) &&
        seal_write_file(file, g_variant_get_data(whole), g_variant_get_size(whole), NULL))
        cache_entry_grow(trial->side->build, g_variant_get_size(whole));
}

static void read_whole(GVariant *whole, Reading *reading)
{
    gboolean is_threaded, has_read_clock, has_heap;
    const char *text;
    g_autoptr(GVariant) profile = NULL;
    g_variant_get(whole, "(@ay(" FIGURES ")&s)", &profile, &reading->instructions,
                  &reading->seconds, &is_threaded, &has_read_clock, &has_heap,
                  &reading->heap_allocations, &reading->heap_bytes, &reading->failed_processes,
                  &reading->crashed_processes, &text);
    reading->is_threaded = is_threaded;
    reading->has_read_clock = has_read_clock;
    reading->has_heap = has_heap;

    g_autoptr(json_t) rows = json_parse(text, strlen(text), NULL);
    reading->run = json_incref(json_array_get(rows, 0));
    reading->resolutions = json_incref(json_array_get(rows, 1));
    reading->profile = g_variant_get_data_as_bytes(profile);
}

static bool recall_looks(const char *file, Looks *looks)
{
    g_autofree char *path = g_strconcat(file, "-looks", NULL);
    g_autoptr(Looks) saved = looks_load(path);
    if (saved)
        looks_add(looks, saved);
    return saved != NULL;
}

bool archive_find(const Trial *trial, const Counting *counting, Reading *reading)
{
    g_autofree char *file = file_for(trial, counting);
    g_autoptr(GBytes) bytes = file ? seal_read_file(file) : NULL;
    if (!bytes || (counting->looks && !recall_looks(file, counting->looks)))
        return false;

    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(FORM), bytes, TRUE));
    read_whole(whole, reading);
    return true;
}
