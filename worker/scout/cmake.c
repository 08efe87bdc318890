/* cmake.c - configure the project, and read its targets from CMake's file API. */
#include "worker/scout/site.h"

#include <string.h>

#define CMAKE_FILE "(^|/)CMakeLists\\.txt$|\\.cmake$"
#define DOWNLOADS "(?i)FetchContent_Declare|CPMAddPackage|ExternalProject_Add|file *\\( *DOWNLOAD"

#define BENCHMARK_OPTION \
    "(?i)^(?!(.*_)?(NO|DISABLE|SKIP|USE|INSTALL)_)(.*_)?(MICRO)?BENCH(MARK)?(S|ES|ING)?$"
#define TEST_OPTION "(?i)^(?!(.*_)?(NO|DISABLE|SKIP)_)(.*_)?TEST(S|ING)?$"

/* CMake puts the build type's -O after the flags that a variant sets, so they are given again. */
#define BUILD_TYPE(type, TYPE, flags)                            \
    "-DCMAKE_BUILD_TYPE=\"${CMAKE_BUILD_TYPE:-" type "}\" "      \
    "${CFLAGS:+-DCMAKE_C_FLAGS_" TYPE "=\"" flags " $CFLAGS\"} " \
    "${CXXFLAGS:+-DCMAKE_CXX_FLAGS_" TYPE "=\"" flags " $CXXFLAGS\"}"

/* Release is what projects ship, and another type would hide a patch to its flags. */
#define RELEASE                                                                     \
    "CFLAGS=\"-g $CFLAGS\" CXXFLAGS=\"-g $CXXFLAGS\" cmake -S . -B %s " BUILD_TYPE( \
        "Release", "RELEASE", "-O3 -DNDEBUG")
#define WITH_DEBUG_INFO \
    "cmake -S . -B %s " BUILD_TYPE("RelWithDebInfo", "RELWITHDEBINFO", "-O2 -g -DNDEBUG")

static void set_options(const Site *site, GString *command, const char *pattern, const char *value)
{
    g_autoptr(GPtrArray) files = site_find(site, CMAKE_FILE, NULL);

    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = site_read(site, files->pdata[i]);
        g_auto(GStrv) names = find_all("(?i)^[^#\\n]*option\\s*\\(\\s*(\\w+)", text);

        for (GStrv name = names; *name; name++) {
            g_autofree char *setting = g_strdup_printf(" -D%s=", *name);
            if (matches(pattern, *name) && !strstr(command->str, setting))
                g_string_append_printf(command, "%s%s", setting, value);
        }
    }
}

static bool configures(Site *site, Manner manner, const char *command)
{
    const char *build = site_build_folder(site);
    g_autofree char *output = site_ask(site, manner,
                                       "rm -rf %s && mkdir -p %s/.cmake/api/v1/query && "
                                       "touch %s/.cmake/api/v1/query/codemodel-v2 && %s",
                                       build, build, build, command);
    return output != NULL;
}

/* Configuring is what downloads. */
static bool configures_online(Site *site, Draft *draft, GString *command)
{
    g_autoptr(GPtrArray) files = site_find(site, CMAKE_FILE, DOWNLOADS);
    if (files->len == 0)
        return false;

    g_string_append(command, " -DBENCHMARK_ENABLE_TESTING=OFF");
    draft_add(draft->fetch, "%s", command->str);
    for (guint i = 0; i < files->len; i++)
        draft_add(draft->inputs, "%s", (char *)files->pdata[i]);

    bool has_worked = configures(site, ONLINE, command->str);
    g_string_append(command, " -DFETCHCONTENT_FULLY_DISCONNECTED=ON");
    return has_worked;
}

/* Tests often need a library that the benchmarks do not, but may also be what holds them. */
static bool configure(Site *site, Draft *draft, GString *command)
{
    set_options(site, command, BENCHMARK_OPTION, "ON");
    if (configures(site, OFFLINE, command->str))
        return true;

    size_t length = command->len;
    set_options(site, command, TEST_OPTION, "OFF");
    if (command->len > length && configures(site, OFFLINE, command->str))
        return true;

    g_string_truncate(command, length);
    return configures_online(site, draft, command);
}

static bool has_fragment(const json_t *fragments, const char *pattern)
{
    size_t index;
    json_t *part;
    json_array_foreach(fragments, index, part)
        if (matches(pattern, json_get_text(part, "fragment")))
            return true;
    return false;
}

static bool links_with(const json_t *target, const char *pattern)
{
    return has_fragment(json_object_get(json_object_get(target, "link"), "commandFragments"),
                        pattern);
}

/* A project may replace the flags that it is given, or strip what it releases. */
static bool lose_debug_info(const json_t *targets)
{
    size_t i, j;
    json_t *target, *group;
    json_array_foreach(targets, i, target) {
        if (links_with(target, "(^|[ ,])(-s|--strip-\\w+)($|[ ,])"))
            return true;

        json_array_foreach(json_object_get(target, "compileGroups"), j, group)
            if (matches("^C(XX)?$", json_get_text(group, "language")) &&
                !has_fragment(json_object_get(group, "compileCommandFragments"), "(^| )-g(?!0)"))
                return true;
    }
    return false;
}

static bool is_benchmark(const json_t *target)
{
    const json_t *paths = json_object_get(target, "paths");
    const char *source = json_get_text(paths, "source");
    if (g_strcmp0(json_get_text(target, "type"), "EXECUTABLE") != 0 ||
        matches(FOREIGN_FOLDER, source) || matches(FOREIGN_FOLDER, json_get_text(paths, "build")))
        return false;

    return links_with(target, "(lib|-l)benchmark(_main)?(\\.|$)") ||
           matches(BENCHMARK_NAME, json_get_text(target, "name")) ||
           matches(BENCHMARK_NAME, source);
}

static void add_target(const Site *site, Draft *draft, const json_t *target, GString *goals)
{
    const char *file =
        json_get_text(json_array_get(json_object_get(target, "artifacts"), 0), "path");
    if (!file || !is_benchmark(target))
        return;

    g_autofree char *path = *file == '/' ? g_strdup(checkout_name_of(file))
                                         : g_build_filename(site_build_folder(site), file, NULL);
    const char *name = json_get_text(target, "name");
    add_program(draft, path, json_get_text(json_object_get(target, "paths"), "source"))->goal =
        shell_word(name ? name : "");
    add_word(goals, goals->len ? " " : " --target ", name);
}

/* `command` starts the line that configures, and gets the rest. */
static json_t *read_targets(Site *site, Draft *draft, GString *command)
{
    g_autofree char *listing = g_strdup_printf(
        "echo [; for f in %s/.cmake/api/v1/reply/target-*; do cat \"$f\" && echo ,; done; echo {}]",
        site_build_folder(site));

    g_ptr_array_set_size(draft->fetch, 0);
    g_ptr_array_set_size(draft->inputs, 0);
    return configure(site, draft, command) ? site_ask_for_json(site, listing) : NULL;
}

bool draft_cmake(Site *site, Draft *draft)
{
    g_autoptr(GString) command = g_string_new(NULL), goals = g_string_new(NULL);
    const char *build = site_build_folder(site);

    g_string_printf(command, RELEASE, build);
    g_autoptr(json_t) targets = read_targets(site, draft, command);
    if (lose_debug_info(targets)) {
        json_decref(targets);
        g_string_printf(command, WITH_DEBUG_INFO, build);
        targets = read_targets(site, draft, command);
    }

    for (size_t i = 0; i < json_array_size(targets); i++)
        add_target(site, draft, json_array_get(targets, i), goals);

    draft_add(draft->build, "%s", command->str);
    draft_add(draft->build, "cmake --build %s -j\"$TARE_JOBS\"%s", build, goals->str);
    return targets != NULL;
}
