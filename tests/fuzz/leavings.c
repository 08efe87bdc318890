/* leavings.c - targets for what a command in a sandbox leaves behind. */
#include "tests/fuzz/targets.h"

#include "worker/answers/answers.h"
#include "worker/disk/files.h"
#include "worker/engines/callgrind.h"
#include "worker/engines/engine.h"
#include "worker/sandbox/sandbox.h"
#include "worker/translator/results.h"

#include <string.h>

/* The files in ANSWERING_FOLDER that are not text, where a target has them. */
static Given profile;

static GMappedFile *map_bytes(const void *bytes, size_t size, size_t file_size)
{
    g_auto(Descriptor) file = file_of(bytes, size);
    expect(ftruncate(file, file_size) == 0);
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
    g_autoptr(Profile) read = count.profile ? engine->read_profile(count.profile) : NULL;
    for (guint i = 0; read && i < read->calls->len; i++) {
        const ProfiledCall *call = &g_array_index(read->calls, ProfiledCall, i);
        expect(call->parent <= i && call->site.file && call->target.file);
    }
}

void try_callgrind_output(Given given)
{
    g_autoptr(GVariant) files = g_variant_ref_sink(g_variant_new_parsed(
        "[(b'1.log', @ay []), (b'1.out', %@ay)]",
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, given.text, given.size, 1)));
    g_autoptr(GBytes) bundle = g_variant_get_data_as_bytes(files);
    g_autoptr(Profile) read = profile_new();
    Costs costs = { 0 }, alone = { 0 };

    const char *problem = callgrind_read(bundle, &costs, read);
    expect(problem == callgrind_read(bundle, &alone, NULL));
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

    /* In memory, since a save that replaces a file waits for the disk. */
    char file[] = "/dev/shm/tare-fuzz-XXXXXX";
    g_auto(Descriptor) descriptor = g_mkstemp(file);
    g_autoptr(Looks) again = looks_save(looks, file) ? looks_load(file) : NULL;
    g_autoptr(Looks) raw = files_replace(file, given.text, given.size) ? looks_load(file) : NULL;
    unlink(file);

    expect(again && g_hash_table_size(again->paths) == g_hash_table_size(looks->paths));
    g_hash_table_foreach(looks->paths, expect_same_look, again->paths);
}

STAND_IN(inside_paper);

GBytes *stand_in_inside_paper(guint index G_GNUC_UNUSED)
{
    const char *text = answer_to(TIMERS_FILE) ? answer_to(TIMERS_FILE) : "";
    return g_bytes_new_static(text, strlen(text));
}

void try_timers(Given given G_GNUC_UNUSED)
{
    g_autoptr(json_t) timers = answer_timers(NULL, NULL);

    const char *name;
    json_t *figures;
    json_object_foreach(timers, name, figures) {
        expect_of(name, json_is_number(json_array_get(figures, 0)));
        expect_printable(name);
    }
}
