#include "core/recipe/script.h"

#include <stdbool.h>
#include <string.h>

/* Whatever expands to other things at other times is left out: patterns, commands, arithmetic. */
#define NAMED "\\$(?:[A-Za-z]\\w*+|\\{[A-Za-z]\\w*+\\})"
#define TEXT "(?:[\\w./=+,:@% -]|" NAMED ")"
#define VARIABLE "(?:" NAMED "|\\$\\{[A-Za-z]\\w*+:[-+](?:" TEXT "|\"" TEXT "*+\")*+\\})"
#define WORD "(?:>&\\d|[\\w./=+,:@%>-]|" VARIABLE "|'[^']*+'|\"(?:[^\"\\\\`$]|" VARIABLE ")*+\")++"
#define BLANK "(?:[ \\t]|\\\\\\n)"
#define NOTHING "(?:\\s|\\\\\\n|#[^\\n]*+)*+"

/* A plain command that more follows. It has no name if it only assigns. */
#define COMMAND                                                      \
    NOTHING "(?<text>(?=[\\w./])(?:(?=\\w+=)" WORD BLANK "*+)*+"     \
            "(?:(?<name>[\\w./+-]++)(?:" BLANK "++" WORD ")*+" BLANK \
            "*+)?)(?:&&|;|\\n)(?=" NOTHING "[^;])"

/* A job in the background may wait for what follows it, and $_ tells of what came before. */
#define TIES_COMMANDS "(?<![&<>])&(?!&)|\\$\\{?_\\b"

/* Unless redirected, these change only the shell, so each later stage repeats them. */
static const char *const settings[] = { "", "cd", "export", "set", "umask", "unset", NULL };

/* The other words that dash or bash may not leave as it found them. */
#define SHELL_WORDS                                                                               \
    "^(\\.|alias|break|builtin|case|chdir|command|continue|coproc|declare|enable|eval|exec|exit|" \
    "for|function|getopts|hash|if|let|local|mapfile|popd|printf|pushd|read|readarray|readonly|"   \
    "return|select|shift|shopt|source|time|trap|typeset|ulimit|until|while)$"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

GStrv script_split(const char *script)
{
    g_autoptr(GRegex) command = g_regex_new(COMMAND, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GPtrArray) stages = g_ptr_array_new_null_terminated(MAX_STAGES, g_free, TRUE);
    g_autoptr(GString) preamble = g_string_new(NULL);
    g_autofree char *last = g_strdup(script);
    bool can_split = !matches(TIES_COMMANDS, script);

    for (int start = 0; can_split && stages->len + 1 < MAX_STAGES;) {
        g_autoptr(GMatchInfo) found = NULL;
        if (!g_regex_match_full(command, script, -1, start, 0, &found, NULL))
            break;

        g_autofree char *text = g_match_info_fetch_named(found, "text");
        g_autofree char *name = g_match_info_fetch_named(found, "name");
        g_match_info_fetch_pos(found, 0, NULL, &start);

        if (!name || g_strv_contains(settings, name)) {
            can_split = !strchr(text, '>');
            g_string_append_printf(preamble, "%s || exit\n", text);
        } else if ((can_split = !matches(SHELL_WORDS, name))) {
            g_ptr_array_add(stages, g_strconcat(preamble->str, text, NULL));
            g_free(last);
            last = g_strconcat(preamble->str, script + start, NULL);
        }
    }

    g_ptr_array_add(stages, g_steal_pointer(&last));
    return (GStrv)g_ptr_array_free(g_steal_pointer(&stages), FALSE);
}
