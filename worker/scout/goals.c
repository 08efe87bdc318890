#include "worker/scout/goals.h"

#include "core/strings.h"

#include <string.h>

#define MAX_GOALS 20

static void remove_goal(GPtrArray *build, const char *goal)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(build, goal, g_str_equal, &index)) {
        g_ptr_array_remove_index(build, index);
        return;
    }

    /* A goal may be named like the build's folder, which comes earlier. */
    char *last = build->len > 0 ? build->pdata[build->len - 1] : NULL;
    g_autofree char *line = g_strconcat(last, " ", NULL), *word = g_strconcat(" ", goal, " ", NULL);
    const char *found = last ? g_strrstr(line, word) : NULL;
    if (found) {
        char *start = last + (found - line), *rest = start + strlen(word) - 1;
        memmove(start, rest, strlen(rest) + 1);
    }
}

static bool builds_alone(Site *site, const Draft *draft, GPtrArray *goals, const char *goal)
{
    g_autoptr(GPtrArray) build = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < draft->build->len; i++)
        g_ptr_array_add(build, g_strdup(draft->build->pdata[i]));
    for (guint i = 0; i < goals->len; i++)
        if (goals->pdata[i] != goal)
            remove_goal(build, goals->pdata[i]);

    g_autofree char *line = draft_join(build);
    return site_run(site, OFFLINE, line);
}

/* Each one once: benchmarks may share a program. */
static GPtrArray *list_goals(const Draft *draft)
{
    GPtrArray *goals = g_ptr_array_new();
    for (guint i = 0; i < draft->benchmarks->len; i++) {
        char *goal = ((Candidate *)draft->benchmarks->pdata[i])->goal;
        if (goal && !g_ptr_array_find_with_equal_func(goals, goal, g_str_equal, NULL))
            g_ptr_array_add(goals, goal);
    }
    return goals;
}

static void drop(Draft *draft, const char *goal)
{
    remove_goal(draft->build, goal);
    for (guint i = 0; i < draft->benchmarks->len; i++) {
        Candidate *candidate = draft->benchmarks->pdata[i];
        if (g_strcmp0(candidate->goal, goal) == 0) {
            candidate->is_off = true;
            string_replace(
                &candidate->remark,
                g_strconcat("This does not build. To see why, add to the build: ", goal, NULL));
        }
    }
}

bool goals_drop_broken(Site *site, Draft *draft)
{
    g_autoptr(GPtrArray) goals = list_goals(draft), broken = g_ptr_array_new();
    if (goals->len < 2 || goals->len > MAX_GOALS || site->timed_out)
        return false;

    for (guint i = 0; i < goals->len; i++)
        if (!builds_alone(site, draft, goals, goals->pdata[i]))
            g_ptr_array_add(broken, goals->pdata[i]);
    if (broken->len == goals->len)
        return false;

    for (guint i = 0; i < broken->len; i++)
        drop(draft, broken->pdata[i]);

    g_autofree char *line = draft_join(draft->build);
    return site_run(site, OFFLINE, line);
}
