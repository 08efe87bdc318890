#include "worker/explain/throughput/llvm.h"

#include "core/digest.h"
#include "core/strings.h"
#include "core/text.h"
#include "worker/engines/engine.h"
#include "worker/reader/wire.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

#define MAX_FAILURES 60
#define MAX_OUTPUT (256 << 20)
#define MAX_COMPLAINT 200

static char *read_output(const Launcher *launcher, const char *name)
{
    g_autofree char *path = g_build_filename(launcher->folder_inside, name, NULL);
    g_autoptr(GMappedFile) file = launcher_map(launcher, path);
    size_t length = file ? MIN(g_mapped_file_get_length(file), MAX_OUTPUT) : 0;
    return length ? g_strndup(g_mapped_file_get_contents(file), length) : g_strdup("");
}

static char *extract(const char *log, const char *pattern, const char *wording)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | REGEX_BYTES | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, log, 0, &match))
        return NULL;

    g_autofree char *words = g_match_info_expand_references(match, wording, NULL);
    return text_caption(words, MAX_COMPLAINT);
}

/* The first error, with what LLVM quotes under it. The lines of llvm-mca's input are ours, so only
 * llvm-mc's numbers are told. An unknown name is only a warning to LLVM. */
static char *read_complaint(const Launcher *launcher, const char *tool)
{
    static const char *const forms[][2] = {
        { "^('.*' is not a recognized (processor|feature)) for this target", "\\1" },
        { "^<stdin>:(\\d+):\\d+: error: (.*)\\n\\s*(.*)", "line \\1: \\2: \\3" },
        { "^<stdin>:[\\d:]+ error: (.*)\\n\\s*(.*)", "\\1: \\2" },
        { "unsupported instruction.*\\nnote: instruction:\\s*(.*)", "the CPU's model lacks \\1" },
        { "^(\\S+:\\d+):\\d+: error: (.*)", "\\1: \\2" },
        { "error: (.*?)\\.?$", "\\1" },
    };

    g_autofree char *log = read_output(launcher, "errors");
    char *complaint = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(forms) && !complaint; i++)
        if (!g_str_has_prefix(forms[i][1], "line") || !strstr(tool, "mca"))
            complaint = extract(log, forms[i][0], forms[i][1]);
    return complaint;
}

static bool check_ending(const Launcher *launcher, const char *tool, const Ending *ending,
                         GError **error)
{
    if (ending->was_stopped)
        return fail(error, ERROR_UNAVAILABLE, "%s %s", tool, ending->failure);
    if (ending->status == 128 + SIGINT || ending->status == 128 + SIGTERM)
        return fail(error, ERROR_CANCELED, "canceled");

    /* What llvm-mca was told to skip is an error on its stderr too. */
    g_autofree char *complaint = read_complaint(launcher, tool);
    if (complaint && (ending->failure || *complaint == '\''))
        return fail(error, ERROR_INVALID, "%s", complaint);
    return !ending->failure || fail(error, ERROR_FAILED, "%s %s", tool, ending->failure);
}

static char *run(const Launcher *launcher, const char *const *command, const char *input,
                 GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c",
                            "exec \"$@\" <\"$0/" INPUT_FILE "\" >\"$0/output\" 2>\"$0/errors\"",
                            launcher->folder_inside, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_auto(Ending) ending = { 0 };
    Launch launch = { .arguments = (const char *const *)arguments, .input = input ? input : "" };
    if (!launcher->run(launcher, &launch, &ending, error))
        return NULL;

    g_autofree char *tool = g_path_get_basename(command[0]);
    return check_ending(launcher, tool, &ending, error) ? read_output(launcher, "output") : NULL;
}

/* llvm-mc-19 goes with llvm-mca-19. */
static char *path_of_tool(const Llvm *llvm, const char *tool)
{
    if (g_str_equal(tool, "llvm-mca"))
        return g_strdup(llvm->mca);

    g_autofree char *folder = g_path_get_dirname(llvm->mca);
    const char *suffix = strstr(strrchr(llvm->mca, '/'), "llvm-mca-");
    return g_strconcat(folder, "/", tool, suffix ? suffix + strlen("llvm-mca") : "", NULL);
}

static void add_option(GStrvBuilder *command, const char *name, const char *value)
{
    g_autofree char *option = g_strdup_printf("--%s=%s", name, value ? value : "");
    if (value)
        g_strv_builder_add(command, option);
}

char *llvm_run(Llvm *llvm, const char *tool, const Target *target, const char *const *options,
               const char *input, GError **error)
{
    if (llvm->breakdown)
        return fail_null(error, error_kind(llvm->breakdown), "%s", llvm->breakdown->message);

    g_autofree char *path = path_of_tool(llvm, tool);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, path);
    add_option(builder, g_str_equal(tool, "llvm-mca") ? "mtriple" : "triple", target->triple);
    add_option(builder, "mcpu", target->cpu);
    add_option(builder, "mattr", target->features);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    GError *cause = NULL;
    char *output = run(llvm->launcher, (const char *const *)command, input, &cause);
    if (output)
        return output;

    if (error_kind(cause) == ERROR_CANCELED || error_kind(cause) == ERROR_UNAVAILABLE ||
        ++llvm->failures == MAX_FAILURES)
        llvm->breakdown = g_error_copy(cause);
    g_propagate_error(error, cause);
    return NULL;
}

static char *word_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? g_strndup(at + strlen(label), strcspn(at + strlen(label), " \n")) : NULL;
}

/* What --version prints, which names this machine's CPU too. */
static json_t *ask_version(Llvm *llvm, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;

    g_autofree char *cpu = engine_describe_cpu();
    g_autofree char *stamp = g_strdup_printf("%ld %ld", status.st_size, status.st_ctime);
    g_autofree char *key = digest_texts("version", path, stamp, cpu, NULL);
    json_t *answer = shelf_find(llvm->shelf, key);
    if (answer)
        return answer;

    g_autofree char *text =
        run(llvm->launcher, (const char *[]){ path, "--version", NULL }, NULL, NULL);
    if (!text || !strstr(text, "LLVM version ") || !strstr(text, "Default target: ") ||
        !strstr(text, "Host CPU: "))
        return NULL;

    answer = json_pack("{so}", "text", json_text(text));
    shelf_keep(llvm->shelf, key, answer);
    return answer;
}

static void consider(Llvm *llvm, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(json_t) answer = real ? ask_version(llvm, real) : NULL;
    const char *text = json_get_text(answer, "text");
    g_autofree char *version = text ? word_after(text, "LLVM version ") : NULL;
    if (!version || (llvm->version && strverscmp(version, llvm->version) <= 0))
        return;

    g_free(llvm->mca);
    g_free(llvm->version);
    g_free(llvm->host_triple);
    g_free(llvm->host_cpu);
    llvm->mca = g_steal_pointer(&real);
    llvm->major = g_ascii_strtoull(version, NULL, 10);
    llvm->version = g_steal_pointer(&version);
    llvm->host_triple = word_after(text, "Default target: ");
    llvm->host_cpu = word_after(text, "Host CPU: ");
}

static void search(Llvm *llvm, const char *folder, const char *below)
{
    g_autofree char *pattern = g_strconcat(folder, below, "/llvm-mca{,-[0-9]*}", NULL);
    glob_t found = { 0 };
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        consider(llvm, found.gl_pathv[i]);
    globfree(&found);
}

static void search_everywhere(Llvm *llvm, GStrv mounts)
{
    for (GStrv mount = mounts; mount && *mount; mount++)
        search(llvm, *mount, "/bin");

    g_auto(GStrv) path = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (GStrv folder = path; *folder; folder++)
        if (g_path_is_absolute(*folder))
            search(llvm, *folder, "");
    search(llvm, "/usr/lib/llvm-*", "/bin");
}

Llvm *llvm_open(const Launcher *launcher, Shelf *shelf, GStrv mounts, GError **error)
{
    g_autoptr(Llvm) llvm = g_new(Llvm, 1);
    *llvm = (Llvm){ .launcher = launcher, .shelf = shelf };

    const char *named = g_getenv(MCA_VARIABLE);
    if (named && *named)
        consider(llvm, named);
    else
        search_everywhere(llvm, mounts);

    if (llvm->mca)
        return g_steal_pointer(&llvm);
    if (named && *named)
        return fail_null(error, ERROR_UNAVAILABLE,
                         MCA_VARIABLE " names %s, which does not run as llvm-mca", named);
    return fail_null(error, ERROR_UNAVAILABLE, "llvm-mca is missing; install llvm-19 or later");
}

json_t *llvm_describe(const Llvm *llvm)
{
    return json_pack("{so so so so si}", "mca", wire_pack_text(llvm->mca), "version",
                     json_text(llvm->version), "host_triple", json_text(llvm->host_triple),
                     "host_cpu", json_text(llvm->host_cpu), "major", llvm->major);
}

Llvm *llvm_open_inside(const json_t *description, const Launcher *launcher)
{
    Llvm *llvm = g_new(Llvm, 1);
    *llvm = (Llvm){
        .launcher = launcher,
        .shelf = shelf_open_inside(),
        .mca = wire_unpack_text(json_object_get(description, "mca")),
        .version = g_strdup(json_get_text(description, "version")),
        .host_triple = g_strdup(json_get_text(description, "host_triple")),
        .host_cpu = g_strdup(json_get_text(description, "host_cpu")),
        .major = json_get_integer(description, "major"),
    };
    return llvm;
}

void llvm_free(Llvm *llvm)
{
    shelf_close(llvm->shelf);
    g_free(llvm->mca);
    g_free(llvm->version);
    g_free(llvm->host_triple);
    g_free(llvm->host_cpu);
    g_clear_error(&llvm->breakdown);
    g_free(llvm);
}
