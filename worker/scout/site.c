#include "worker/scout/site.h"

#include "core/log.h"
#include "core/strings.h"
#include "worker/disk/files.h"

#include <string.h>

#define BRIEF_SECONDS 5
#define MAX_FILE_SIZE (4 << 20)

static bool start(Site *site, Manner manner, Session *session)
{
    static const CompilerCache no_cache;

    const Sandbox *sandbox = &site->workshop->sandbox;
    *session = (Session){
        .sandbox = sandbox,
        .seconds = manner == BRIEFLY ? BRIEF_SECONDS : sandbox->limits.build_time,
        .keeps_streams = true,
        .is_fetch = manner == ONLINE,
    };
    if (manner == BRIEFLY) {
        stack_push(&session->stack, site->scratch->content);
    } else {
        session->writes_to = site->scratch->content;
        session->compiler_cache = &no_cache;
    }
    return !site->error && session_start(session, site->scratch->folder, &site->error);
}

static char *run(Site *site, Manner manner, const char *line)
{
    g_auto(Session) session = { 0 };
    g_auto(Ending) ending = { 0 };
    g_clear_pointer(&site->failure, g_free);
    if (!start(site, manner, &session) || !session_run_line(&session, line, &ending, &site->error))
        return NULL;

    site->cpu_time = ending.cpu_time;
    if (!ending.failure)
        return g_strdup(session.streams[0]->str);

    g_autofree char *log = log_excerpt(session.log->str, session.log->len);
    site->failure = g_strchomp(g_strconcat(ending.failure, "\n", log, NULL));
    site->timed_out = ending.was_stopped;
    return NULL;
}

char *site_ask(Site *site, Manner manner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return run(site, manner, line);
}

bool site_run(Site *site, Manner manner, const char *line)
{
    g_autofree char *output = run(site, manner, line);
    return output != NULL;
}

json_t *site_ask_for_json(Site *site, const char *line)
{
    g_autofree char *output = run(site, OFFLINE, line);
    return output ? json_parse(output, strlen(output), NULL) : NULL;
}

guint64 site_count(Site *site, const char *line, const char *function)
{
    g_auto(Session) session = { 0 };
    g_auto(Count) count = { 0 };
    Counting counting = { .command = (const char *[]){ "sh", "-c", line, NULL },
                          .measure = function };

    bool has_run =
        start(site, BRIEFLY, &session) &&
        site->workshop->engine->count(&session.launcher, &counting, &count, &site->error);
    bool is_whole = !count.refusal && !count.ending.failure && !(function && count.is_threaded);
    return has_run && is_whole ? count.instructions : 0;
}

bool site_has(const Site *site, const char *file)
{
    return g_strv_contains((const char *const *)site->files, file);
}

char *site_read(const Site *site, const char *file)
{
    g_autofree char *inside = *file == '/' ? g_strdup(file) : checkout_path_inside(file);
    g_autoptr(GMappedFile) content = files_map(site->scratch->content, inside);
    size_t size = content ? MIN(g_mapped_file_get_length(content), MAX_FILE_SIZE) : 0;
    return size ? g_strndup(g_mapped_file_get_contents(content), size) : g_strdup("");
}

bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, REGEX_BYTES | G_REGEX_MULTILINE, 0);
}

GStrv find_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, REGEX_BYTES | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(regex, text ? text : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return (GStrv)g_ptr_array_free(g_steal_pointer(&found), FALSE);
}

GPtrArray *site_find(const Site *site, const char *path_pattern, const char *text_pattern)
{
    g_autoptr(GRegex) wanted = g_regex_new(path_pattern, REGEX_BYTES, 0, NULL);
    GPtrArray *found = g_ptr_array_new();

    for (GStrv file = site->files; *file; file++) {
        if (!g_regex_match(wanted, *file, 0, NULL) || matches(FOREIGN_FOLDER, *file))
            continue;

        g_autofree char *text = text_pattern ? site_read(site, *file) : NULL;
        if (!text_pattern || matches(text_pattern, text))
            g_ptr_array_add(found, *file);
    }
    return found;
}

const char *site_build_folder(const Site *site)
{
    g_autoptr(GPtrArray) taken = site_find(site, "^build(/|$)", NULL);
    return taken->len > 0 ? "tare-build" : "build";
}

void add_word(GString *line, const char *before, const char *text)
{
    g_autofree char *word = shell_word(text ? text : "");
    g_string_append_printf(line, "%s%s", before, word);
}

const char *first_of(const json_t *object, const char *list)
{
    return json_string_value(json_array_get(json_object_get(object, list), 0));
}

Candidate *add_program(Draft *draft, const char *path, const char *other_folder)
{
    g_autofree char *name = g_path_get_basename(path), *here = g_strconcat("./", path, NULL);
    Candidate *candidate = draft_add_benchmark(draft, name, shell_word(here), NULL);
    candidate->program = g_strdup(path);
    if (!other_folder || g_str_equal(other_folder, "."))
        return candidate;

    g_autofree char *folder = shell_word(other_folder), *word = shell_word(path);
    candidate->other_run = g_strdup_printf("cd %s && \"$OLDPWD\"/%s", folder, word);
    return candidate;
}
