#include "worker/source/history.h"

#include "worker/source/git.h"

#include <string.h>

#define UNSHALLOW "this clone is too shallow to show the merge base; run `git fetch --unshallow`"

/* Runs a command whose arguments are ids and our own words. Status 1 means no. */
static bool G_GNUC_PRINTF(4, 5)
    ask(Source *source, GitRun *run, GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *command = g_strchomp(g_strdup_vprintf(format, values));
    va_end(values);

    g_auto(GStrv) arguments = g_strsplit(command, " ", -1);
    if (!run_git(source->identity, (const char *const *)arguments, run, error))
        return false;
    if (run->status == 0 || (run->status == 1 && !strstr(run->complaint, "error:")))
        return true;

    if (source->remote)
        mirror_mark_damaged(source);
    return run_fail(run, ERROR_FAILED, error);
}

/* An id as text, for as long as the enclosing block. */
#define HEX(id) git_oid_tostr((char[GIT_OID_HEXSZ + 1]){ 0 }, GIT_OID_HEXSZ + 1, (id))

bool history_contains(Source *source, const git_oid *tip, const git_oid *commit, bool *contains,
                      GError **error)
{
    *contains = false;
    if (git_oid_equal(commit, &source->made_commit))
        return true;

    g_auto(GitRun) run = { 0 };
    if (!git_oid_equal(tip, commit) &&
        !ask(source, &run, error, "merge-base --is-ancestor %s %s", HEX(commit), HEX(tip)))
        return false;

    *contains = run.status == 0;
    return true;
}

/* Where a shallow clone cuts a line of history short above the base, that line may lead to a later
 * common ancestor. It cannot if the cut is older than the base. */
static bool check_depth(Source *source, const git_oid *target, const git_oid *head,
                        const git_oid *base, GError **error)
{
    if (git_oid_equal(base, target) || git_oid_equal(base, head))
        return true;

    g_autoptr(git_commit) commit = NULL;
    if (git_commit_lookup(&commit, source->repository, base) < 0)
        return source_fail(source, "reading the merge base", error);

    g_auto(GitRun) run = { 0 };
    if (!ask(source, &run, error, "rev-list --max-parents=0 --max-age=%lld %s %s ^%s",
             (long long)git_commit_time(commit), HEX(target), HEX(head), HEX(base)))
        return false;
    return !*run.output || fail(error, ERROR_INVALID, UNSHALLOW);
}

static bool is_shallow(const Source *source)
{
    g_autofree char *cuts = g_build_filename(source->identity, "shallow", NULL);
    return g_file_test(cuts, G_FILE_TEST_EXISTS);
}

bool history_merge_base(Source *source, const git_oid *target, const git_oid *head,
                        const git_oid *merging, git_oid *base, GError **error)
{
    g_auto(GitRun) run = { 0 };
    if (!ask(source, &run, error, "merge-base %s %s %s", HEX(target), HEX(head),
             merging ? HEX(merging) : ""))
        return false;

    if (run.status == 0 && git_oid_fromstrn(base, run.output, GIT_OID_HEXSZ) == 0)
        return !is_shallow(source) || check_depth(source, target, head, base, error);
    if (is_shallow(source))
        return fail(error, ERROR_INVALID, UNSHALLOW);
    return fail(error, ERROR_INVALID, "the head %.12s and the target %.12s have no common ancestor",
                HEX(head), HEX(target));
}

bool history_before_merge(Source *source, const git_oid *target, const git_oid *head,
                          git_oid *before, GError **error)
{
    g_auto(GitRun) run = { 0 };
    if (!ask(source, &run, error, "rev-list --ancestry-path --parents --topo-order %s ^%s",
             HEX(target), HEX(head)))
        return false;

    /* Each line is a descendant of the head and its parents, with children above parents. */
    *before = *target;
    g_auto(GStrv) lines = g_strsplit(run.output, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, git_oid_tostr_s(before)) && (*line)[GIT_OID_HEXSZ] == ' ')
            git_oid_fromstrn(before, *line + GIT_OID_HEXSZ + 1, GIT_OID_HEXSZ);
    return true;
}
