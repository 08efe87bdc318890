/* leavings.c - targets for what a command in a sandbox leaves behind. */
#include "tests/fuzz/targets.h"

#include "core/recipe/recipe.h"
#include "worker/disk/files.h"
#include "worker/engines/callgrind.h"
#include "worker/engines/engine.h"
#include "worker/steps/reading.h"
#include "worker/translator/results.h"

#include <string.h>
#include <sys/mman.h>

/* The files in ANSWERING_FOLDER that are not text, where a target has them. */
static Given profile;

static GMappedFile *map_bytes(const void *bytes, size_t size, size_t file_size)
{
    g_auto(Descriptor) file = memfd_create("part", MFD_CLOEXEC);
    expect(write(file, bytes, size) == (ssize_t)size && ftruncate(file, file_size) == 0);
    return g_mapped_file_new_from_fd(file, FALSE, NULL);
}

STAND_IN(files_map);

GMappedFile *stand_in_files_map(const char *folder, const char *name)
{
    expect(g_str_equal(folder, ANSWERING_FOLDER));

    const guint64 summary[] = { [offsetof(Summary, profile_size) / sizeof(guint64)] =
                                    profile.size };
    if (g_str_equal(name, SUMMARY_FILE))
        return map_bytes(summary, sizeof summary, sizeof(Summary));
    if (g_str_equal(name, PROFILE_FILE))
        return map_bytes(profile.text, profile.size, profile.size);

    const char *text = answer_to(name);
    return text ? map_bytes(text, strlen(text), strlen(text)) : NULL;
}

static bool run_nothing(const Launcher *launcher G_GNUC_UNUSED, const Launch *launch G_GNUC_UNUSED,
                        Ending *ending G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

void try_profile(Given given)
{
    const Engine *engine = engine_find("translator", NULL);
    Launcher launcher = { ANSWERING_FOLDER, ANSWERING_FOLDER, .run = run_nothing };
    Counting counting = { (const char *[]){ NULL }, .wants_profile = true };
    g_auto(Count) count = { 0 };

    profile = given;
    if (!engine || !engine->count(&launcher, &counting, &count, NULL))
        return;

    expect(!count.profile != !count.refusal);
    for (guint i = 0; count.profile && i < count.profile->calls->len; i++) {
        const ProfiledCall *call = &g_array_index(count.profile->calls, ProfiledCall, i);
        expect(call->parent <= i && call->site.file && call->target.file);
    }
}

void try_callgrind_output(Given given)
{
    g_autofree char *bytes = g_memdup2(given.text, given.size);
    g_autoptr(Profile) read = profile_new();
    Costs costs = { 0 }, alone = { 0 };

    bool is_whole = callgrind_read(bytes, given.size, &costs, read);
    expect(is_whole == callgrind_read(bytes, given.size, &alone, NULL));
    expect(memcmp(&costs, &alone, sizeof costs) == 0);
}

static void expect_same_look(void *path, void *bits, void *paths)
{
    expect_of(path, g_hash_table_lookup(paths, path) == bits);
}

/* A look that was lost on the way to the cache would let a patch pass unmeasured. */
void try_trail(Given given)
{
    static Trail *trail;
    if (!trail)
        trail = g_new0(Trail, 1);
    memcpy(trail->entries, given.text, trail->size = given.size);

    g_autoptr(Looks) looks = looks_new();
    looks_add_trail(looks, trail);

    g_autofree char *file = NULL;
    g_auto(Descriptor) descriptor = g_file_open_tmp(NULL, &file, NULL);
    g_autoptr(Looks) again = looks_save(looks, file) ? looks_load(file) : NULL;
    g_autoptr(Looks) raw = files_replace(file, given.text, given.size) ? looks_load(file) : NULL;
    unlink(file);

    expect(again && g_hash_table_size(again->paths) == g_hash_table_size(looks->paths));
    g_hash_table_foreach(looks->paths, expect_same_look, again->paths);
}

void try_timers(Given given G_GNUC_UNUSED)
{
    g_auto(Reading) reading = { .run = json_object() };
    reading_add_timers(&reading, &(Benchmark){ .name = "parse" },
                       &(Session){ .launcher.folder = ANSWERING_FOLDER });

    const char *name;
    json_t *metrics;
    json_object_foreach(reading.run, name, metrics) {
        expect_of(name, g_str_has_prefix(name, "parse/"));
        expect_of(name, json_is_number(json_object_get(metrics, METRIC_INSTRUCTIONS)));
        expect_printable(name);
    }
}
