/* translator.c - the engine that runs worker/translator, and reads what it leaves behind. */
#include "worker/engines/engine.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <string.h>
#include <sys/auxv.h>

#include "core/embed.h"
#include "worker/disk/files.h"
#include "worker/translator/results.h"

#define HWCAP2_FSGSBASE 2

EMBED(translator_program, BUILD_FOLDER "/worker/translator/translator.stripped");

static bool translator_probe(GError **error)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("aes"))
        return fail(error, ERROR_UNAVAILABLE, "this processor lacks features of " PINNED_CPU);
    if (!(getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE))
        return fail(error, ERROR_UNAVAILABLE, "the translator needs FSGSBASE, from Linux 5.9 on");
    return true;
}

static char *translator_describe(bool native_cpu)
{
    g_autofree char *cpu = native_cpu ? engine_describe_cpu() : g_strdup(PINNED_CPU);
    return g_strdup_printf("translator, rules %d, %d CPUs\n%s", COUNTING_RULES, PINNED_CPU_COUNT,
                           cpu);
}

static void add_number(GStrvBuilder *builder, const char *option, guint number)
{
    g_autofree char *text = g_strdup_printf("%u", number);
    g_strv_builder_add_many(builder, option, text, NULL);
}

static GStrv arguments_for(const Launcher *launcher, const Counting *counting)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add_many(builder, "translator", "--output", launcher->folder_inside, NULL);
    add_number(builder, "--seed", counting->seed);
    add_number(builder, "--clock-rate", MAX(counting->clock_rate, 1));
    if (counting->native_cpu)
        g_strv_builder_add_many(builder, "--cpu", "native", NULL);
    if (counting->measure)
        g_strv_builder_add_many(builder, "--measure", counting->measure, NULL);
    if (counting->ignores_page_ends)
        g_strv_builder_add(builder, "--ignore-page-ends");
    if (counting->wants_heap)
        g_strv_builder_add(builder, "--heap");
    if (counting->looks)
        g_strv_builder_add(builder, "--trail");
    if (counting->wants_profile)
        g_strv_builder_add(builder, counting->wants_calls ? "--calls" : "--profile");

    g_strv_builder_add(builder, "--");
    g_strv_builder_addv(builder, (const char **)counting->command);
    return g_strv_builder_end(builder);
}

/* Returns NULL if the entry's name does not fit in the `room` entries after it. */
static CodeFile *file_named_by(Profile *profile, const ProfileEntry *entry, size_t room)
{
    const char *name = (const char *)(entry + 1);

    if (!entry->offset || entry->offset % sizeof *entry || entry->offset / sizeof *entry > room ||
        name[entry->offset - 1])
        return NULL;
    return profile_file(profile, *name ? name : GENERATED_CODE);
}

/* Reads the two entries of a call. */
static bool add_call(Profile *profile, CodeFile *const *files, const ProfileEntry *entries)
{
    const ProfileEntry *target = &entries[0], *site = &entries[1];
    if (site->file >= MAX_PROFILE_FILES || !files[site->file] ||
        site->executions > profile->calls->len)
        return false;

    ProfiledCall call = {
        .parent = profile->calls->len - site->executions,
        .site = { files[site->file], site->offset },
        .target = { files[target->file], target->offset },
        .instructions = target->executions,
    };
    g_array_append_val(profile->calls, call);
    return true;
}

static Profile *read_profile(GBytes *bytes)
{
    const ProfileEntry *entries = g_bytes_get_data(bytes, NULL);
    size_t count = g_bytes_get_size(bytes) / sizeof *entries;
    g_autoptr(Profile) profile = profile_new();
    g_autofree CodeFile **files = g_new0(CodeFile *, MAX_PROFILE_FILES);

    for (size_t i = 0; i < count; i++) {
        const ProfileEntry *entry = &entries[i];
        if (entry->file >= MAX_PROFILE_FILES)
            return NULL;

        if (!entry->instructions) {
            files[entry->file] = file_named_by(profile, entry, count - i - 1);
            i += entry->offset / sizeof *entry;
        }
        if (!files[entry->file])
            return NULL;

        Block block = { entry->offset, entry->executions, entry->instructions };
        if (entry->instructions == CALL_ENTRY) {
            if (++i == count || !add_call(profile, files, entry))
                return NULL;
        } else if (entry->instructions) {
            g_array_append_val(files[entry->file]->blocks, block);
        }
    }
    return g_steal_pointer(&profile);
}

static GBytes *take_profile(const char *folder, guint64 size)
{
    g_autoptr(GMappedFile) file = files_map(folder, PROFILE_FILE);
    return file && g_mapped_file_get_length(file) == size ? g_mapped_file_get_bytes(file) : NULL;
}

/* Returns why there is no count, or NULL. */
static char *read_results(const char *folder, const Counting *counting, Count *count)
{
    g_autoptr(GMappedFile) file = files_map(folder, SUMMARY_FILE);
    if (!file || g_mapped_file_get_length(file) < sizeof(Summary))
        return g_strdup("the translator left no count");

    const Summary *summary = (void *)g_mapped_file_get_contents(file);
    count->has_overread = summary->has_overread;
    if (summary->is_refused)
        return g_utf8_make_valid(summary->refusal,
                                 (gssize)strnlen(summary->refusal, sizeof summary->refusal));
    if (summary->processes_ended != summary->processes_started)
        return g_strdup("a process left no count: it was killed by SIGKILL, or lost access to "
                        "the translator's files");

    if (summary->profile_size > MAX_PROFILE_SIZE)
        return g_strdup_printf("its profile is larger than %llu GiB", MAX_PROFILE_SIZE >> 30);
    if (counting->wants_profile && !(count->profile = take_profile(folder, summary->profile_size)))
        return g_strdup("the translator's profile was damaged");

    if (counting->looks)
        looks_add_trail(counting->looks, &summary->trail);

    count->instructions = summary->instructions;
    count->failed_processes = summary->processes_failed;
    count->crashed_processes = summary->processes_crashed;
    count->has_heap = counting->wants_heap;
    count->heap_allocations = summary->heap_allocations;
    count->heap_bytes = summary->heap_bytes;
    count->is_threaded = summary->is_threaded;
    count->has_read_clock = summary->has_read_clock;
    return NULL;
}

static bool translator_count(const Launcher *launcher, const Counting *counting, Count *count,
                             GError **error)
{
    const Program program = { translator_program, translator_program_end };
    g_auto(GStrv) arguments = arguments_for(launcher, counting);
    Launch launch = { .arguments = (const char *const *)arguments, .program = &program };

    if (!launcher->run(launcher, &launch, &count->ending, error))
        return false;

    count->refusal = read_results(launcher->folder, counting, count);
    return true;
}

const Engine translator_engine = {
    .name = "translator",
    .makes_profiles = true,
    .keeps_trail = true,
    .pins_clock = true,
    .probe = translator_probe,
    .describe = translator_describe,
    .count = translator_count,
    .read_profile = read_profile,
};

#endif
