/* cargo.c - read a workspace's bench targets from `cargo metadata`. */
#include "worker/scout/site.h"

#define PROFILE "export CARGO_PROFILE_BENCH_DEBUG=true CARGO_PROFILE_BENCH_STRIP=false"

/* #[bench] is otherwise for nightly compilers alone. */
#define BOOTSTRAP "export RUSTC_BOOTSTRAP=1"

/* Cargo puts a hash in the name, and would add its own instructions to the benchmark's. */
#define KEEP_FUNCTION                                                                        \
    "keep() { out=$1; shift; cargo bench --offline --no-run "                                \
    "--message-format=json-render-diagnostics \"$@\" > /tmp/built && mkdir -p target && "    \
    "ln -f \"$(sed -n '/\"kind\":\\[\"bench\"/s/.*\"executable\":\"\\([^\"]*\\)\".*/\\1/p' " \
    "/tmp/built)\" "                                                                         \
    "\"target/$out\"; }"

/* Before 0.5, criterion takes whole seconds. Without a home of its own it would start cargo. */
#define CRITERION                                                           \
    "%sCRITERION_HOME=/tmp/criterion %s --bench --noplot --sample-size 10 " \
    "--nresamples 1001 --warm-up-time %s --measurement-time %s"

static bool uses_criterion(const json_t *package)
{
    size_t index;
    json_t *dependency;
    json_array_foreach(json_object_get(package, "dependencies"), index, dependency)
        if (matches("criterion", json_get_text(dependency, "name")))
            return true;
    return false;
}

static void add_build(Draft *draft, const json_t *package, const json_t *target, const char *file)
{
    g_autoptr(GString) features = g_string_new(NULL);
    size_t index;
    json_t *feature;
    json_array_foreach(json_object_get(target, "required-features"), index, feature)
        add_word(features, index ? "," : " --features ", json_string_value(feature));

    g_autofree char *name = shell_word(json_get_text(target, "name")), *word = shell_word(file);
    g_autofree char *manifest =
        shell_word(checkout_name_of(json_get_text(package, "manifest_path")));
    draft_add(draft->build, "keep %s --manifest-path %s --bench %s%s", word, manifest, name,
              features->str);
}

/* As Cargo does, it runs in its package's folder. */
static void add_bench(const Site *site, Draft *draft, const json_t *package, const json_t *target)
{
    g_autofree char *source = site_read(site, json_get_text(target, "src_path"));
    Candidate *candidate = draft_add_benchmark(draft, json_get_text(target, "name"), NULL, NULL);
    g_autofree char *file = g_strconcat("bench-", candidate->name, NULL), *word = shell_word(file);

    g_autofree char *folder =
        g_path_get_dirname(checkout_name_of(json_get_text(package, "manifest_path")));
    g_autofree char *place = shell_word(folder);
    bool is_root = g_str_equal(folder, ".");
    g_autofree char *enter = is_root ? g_strdup("") : g_strconcat("cd ", place, " && ", NULL);
    g_autofree char *program = g_strconcat(is_root ? "" : "\"$OLDPWD\"/", "target/", word, NULL);

    bool is_libtest = matches("feature\\([^)]*\\btest\\b|#\\[bench\\]", source);
    if (!is_libtest && uses_criterion(package) && matches("(?i)criterion", source)) {
        candidate->harness = "criterion";
        candidate->run = g_strdup_printf(CRITERION, enter, program, "0.01", "0.05");
        candidate->other_run = g_strdup_printf(CRITERION, enter, program, "1", "1");
    } else {
        candidate->harness = is_libtest ? "cargo" : NULL;
        candidate->run = g_strconcat(enter, program, " --bench", NULL);
    }

    add_build(draft, package, target, file);
    candidate->goal = g_strdup(draft->build->pdata[draft->build->len - 1]);
    if (is_libtest && !g_ptr_array_find_with_equal_func(draft->build, BOOTSTRAP, g_str_equal, NULL))
        g_ptr_array_insert(draft->build, 0, g_strdup(BOOTSTRAP));
}

static bool is_bench(const json_t *package, const json_t *target)
{
    return g_strcmp0(first_of(target, "kind"), "bench") == 0 && json_get_text(target, "name") &&
           json_get_text(target, "src_path") && json_get_text(package, "manifest_path");
}

bool draft_cargo(Site *site, Draft *draft)
{
    g_autoptr(json_t) workspace =
        site_ask_for_json(site, "cargo metadata --offline --no-deps --format-version 1");

    draft_add(draft->build, PROFILE);
    draft_add(draft->build, "%s", KEEP_FUNCTION);

    size_t i, j;
    json_t *package, *target;
    json_array_foreach(json_object_get(workspace, "packages"), i, package) {
        json_array_foreach(json_object_get(package, "targets"), j, target)
            if (is_bench(package, target))
                add_bench(site, draft, package, target);
    }

    if (draft->benchmarks->len == 0) {
        g_ptr_array_set_size(draft->build, 0);
        draft_add(draft->build,
                  "CARGO_PROFILE_RELEASE_DEBUG=true CARGO_PROFILE_RELEASE_STRIP=false "
                  "cargo build --offline --release");
    }

    if (workspace && !site_run(site, OFFLINE, "cargo fetch --offline")) {
        draft_add(draft->fetch, "cargo fetch");
        draft_add(draft->inputs, site_has(site, "Cargo.lock") ? "Cargo.lock" : "Cargo.toml");
    }
    return workspace != NULL;
}
