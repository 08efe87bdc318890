#include "worker/steps/archive.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/disk/seal.h"

#include <string.h>

/* A reading's figures, its JSON, the profile's files and its calls. */
#define FIGURES "tdbbbttuu"
#define CALL_FORM "(uuuttt)"
#define FORM "((" FIGURES ")sa(aybay)a" CALL_FORM ")"

/* As CALL_FORM lays it out. There may be millions, too many for a GVariant each. */
typedef struct {
    guint32 parent, site_file, target_file;
    guint64 site, target, instructions;
} StoredCall;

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

static GVariant *write_files(const Profile *profile)
{
    GVariantBuilder files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(aybay)"));
    for (guint i = 0; i < profile->files->len; i++) {
        const CodeFile *file = profile->files->pdata[i];
        g_variant_builder_add(&files, "(^ayb@ay)", file->path, file->has_addresses,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, file->blocks->data,
                                                        file->blocks->len * sizeof(Block), 1));
    }
    return g_variant_builder_end(&files);
}

static guint index_of(const Profile *profile, CodePlace place)
{
    guint index = 0;
    g_ptr_array_find(profile->files, place.file, &index);
    return index;
}

static GVariant *write_calls(const Profile *profile)
{
    StoredCall *stored = g_new0(StoredCall, profile->calls->len);

    for (guint i = 0; i < profile->calls->len; i++) {
        const ProfiledCall *call = &g_array_index(profile->calls, ProfiledCall, i);
        stored[i] = (StoredCall){ .parent = call->parent,
                                  .site_file = index_of(profile, call->site),
                                  .target_file = index_of(profile, call->target),
                                  .site = call->site.offset,
                                  .target = call->target.offset,
                                  .instructions = call->instructions };
    }
    return g_variant_new_from_data(G_VARIANT_TYPE("a" CALL_FORM), stored,
                                   profile->calls->len * sizeof *stored, TRUE, g_free, stored);
}

/* The next job's set-up may make another program. */
static bool ran_code_of_setup(const Trial *trial, const Profile *profile)
{
    for (guint i = 0; trial->setup && i < profile->files->len; i++) {
        g_auto(Descriptor) file =
            files_open_within(trial->setup, ((CodeFile *)profile->files->pdata[i])->path);
        if (file >= 0)
            return true;
    }
    return false;
}

void archive_keep(const Trial *trial, const Counting *counting, const Reading *reading,
                  const Profile *profile)
{
    g_autofree char *file = file_for(trial, counting);
    if (!file || !profile || ran_code_of_setup(trial, profile))
        return;

    g_autoptr(json_t) rows = json_pack("[O O?]", reading->run, reading->resolutions);
    g_autofree char *text = json_print(rows);
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_new(
        "((" FIGURES ")s@*@*)", reading->instructions, reading->seconds, reading->is_threaded,
        reading->has_read_clock, reading->has_heap, reading->heap_allocations, reading->heap_bytes,
        reading->failed_processes, reading->crashed_processes, text, write_files(profile),
        write_calls(profile)));

    g_autofree char *looks = g_strconcat(file, "-looks", NULL);
    if ((!counting->looks || looks_save(counting->looks, looks)) &&
        seal_write_file(file, g_variant_get_data(whole), g_variant_get_size(whole), NULL))
        cache_entry_grow(trial->side->build, g_variant_get_size(whole));
}

static void read_files(Profile *profile, GVariantIter *files)
{
    const char *path;
    gboolean has_addresses;
    GVariant *blocks;

    while (g_variant_iter_next(files, "(^&ayb@ay)", &path, &has_addresses, &blocks)) {
        CodeFile *file = profile_file(profile, path);
        file->has_addresses = has_addresses;
        g_array_append_vals(file->blocks, g_variant_get_data(blocks),
                            g_variant_get_size(blocks) / sizeof(Block));
        g_variant_unref(blocks);
    }
}

static void read_calls(Profile *profile, GVariant *calls)
{
    gsize count;
    const StoredCall *stored = g_variant_get_fixed_array(calls, &count, sizeof *stored);
    CodeFile **files = (CodeFile **)profile->files->pdata;

    for (gsize i = 0; i < count; i++, stored++) {
        if (MAX(stored->site_file, stored->target_file) >= profile->files->len)
            return;

        ProfiledCall call = { .parent = stored->parent,
                              .site = { files[stored->site_file], stored->site },
                              .target = { files[stored->target_file], stored->target },
                              .instructions = stored->instructions };
        g_array_append_val(profile->calls, call);
    }
}

static void read_whole(GVariant *whole, Reading *reading, Profile *profile)
{
    gboolean is_threaded, has_read_clock, has_heap;
    const char *text;
    g_autoptr(GVariantIter) files = NULL;
    g_autoptr(GVariant) calls = NULL;
    g_variant_get(whole, "((" FIGURES ")&sa(aybay)@*)", &reading->instructions, &reading->seconds,
                  &is_threaded, &has_read_clock, &has_heap, &reading->heap_allocations,
                  &reading->heap_bytes, &reading->failed_processes, &reading->crashed_processes,
                  &text, &files, &calls);
    reading->is_threaded = is_threaded;
    reading->has_read_clock = has_read_clock;
    reading->has_heap = has_heap;

    g_autoptr(json_t) rows = json_parse(text, strlen(text), NULL);
    reading->run = json_incref(json_array_get(rows, 0));
    reading->resolutions = json_incref(json_array_get(rows, 1));
    read_files(profile, files);
    read_calls(profile, calls);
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

    g_auto(Session) session = trial_session(trial);
    if (!session_start(&session, trial->job->scratch->folder, NULL))
        return false;

    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(FORM), bytes, TRUE));
    g_autoptr(Profile) profile = profile_new();
    read_whole(whole, reading, profile);
    reading->execution = execution_new(profile, &session.launcher);
    return true;
}
