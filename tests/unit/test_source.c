#include "tests/unit/origin.h"

#include <sys/stat.h>

#define COMMIT "git add -A; git commit -qm change;"

/* Gives the tree that the script prints, or else HEAD's. */
static Source *open_after(const char *script, const char **tree)
{
    *tree = in_origin(script);
    if (!**tree)
        *tree = in_origin("git rev-parse HEAD:");
    in_origin("mkdir -p ../out");
    return source_open_local("origin", "scratch", NULL);
}

TEST(a_checkout_is_the_stored_bytes_and_modes)
{
    const char *tree;
    g_autoptr(Source) source = open_after(
        "mkdir src; printf '$Id$\\n' >src/text; echo '* ident eol=crlf' >.gitattributes;"
        "touch run; chmod +x run; ln -s /etc link; git add -A 2>&-;"
        "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),module; git write-tree",
        &tree);
    umask(077);
    assert_true(source_check_out(source, tree, "out", 1000, NULL));

    assert_string_equal(
        in_origin("cd ../out; find . -mindepth 1 -printf '%P %y%m%l\\n' | LC_ALL=C sort"),
        ".gitattributes f644\nfirst f644\nlink l777/etc\nmodule d755\nrun f755\n"
        "src d755\nsrc/text f644");
    assert_string_equal(in_origin("cat -A ../out/src/text"), "$Id$$");
}

TEST(a_tree_past_the_limit_writes_nothing)
{
    const char *tree;
    g_autoptr(Source) source = open_after("commit other", &tree);
    g_autoptr(GError) error = NULL;
    assert_false(source_check_out(source, tree, "out", 11, &error));
    assert_error(error, ERROR_TOO_LARGE, "more than 11 bytes");
    assert_string_equal(in_origin("ls ../out"), "");
    assert_true(source_check_out(source, tree, "out", 12, NULL));
}

TEST(a_checkout_stays_in_its_folder)
{
    const char *cases[][2] = {
        { "printf '040000 tree %s\\t.Git\\n' $(git rev-parse HEAD:) | git mktree", "'.Git'" },
        { "printf '040000 tree %s\\t..\\n' $(git rev-parse HEAD:) | git mktree", "'..'" },
        { "printf '120000 blob %s\\tup\\n040000 tree %s\\tup\\n' "
          "$(printf .. | git hash-object -w --stdin) $(git rev-parse HEAD:) | git mktree",
          "checking out up" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *tree;
        g_autoptr(Source) source = open_after(cases[i][0], &tree);
        g_autoptr(GError) error = NULL;
        assert_false(source_check_out(source, tree, "out", 1000, &error));
        assert_error(error, ERROR_INVALID, cases[i][1]);
        assert_false(g_file_test("first", G_FILE_TEST_EXISTS));
    }
}

TEST(reading_follows_links_within_the_tree)
{
    const char *tree;
    g_autoptr(Source) source = open_after(
        "mkdir -p a/b; echo yes >a/file; ln -s a/b short; ln -s ../file a/b/up; ln -s short/up top;"
        "ln -s /etc/passwd absolute; ln -s ../origin/first above; ln -s loop loop;" COMMIT,
        &tree);
    g_autoptr(GBytes) content = source_read_file(source, tree, "top", 4, NULL);
    assert_memory_equal(g_bytes_get_data(content, NULL), "yes\n", 4);

    const struct {
        const char *path, *cause;
        ErrorKind kind;
    } cases[] = {
        { "top", "larger than 3", ERROR_TOO_LARGE }, { "none", "no such", ERROR_NOT_FOUND },
        { "first/x", "no such", ERROR_NOT_FOUND },   { "a", "folder", ERROR_NOT_FOUND },
        { "absolute", "outside", ERROR_INVALID },    { "above", "outside", ERROR_INVALID },
        { "loop", "circle", ERROR_INVALID },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(source_read_file(source, tree, cases[i].path, 3, &error));
        assert_error(error, (int)cases[i].kind, cases[i].cause);
    }
}

static char *describe(const Diff *diff)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < diff->files->len; i++) {
        const DiffFile *file = diff->files->pdata[i];
        g_string_append_printf(text, "%s>%s%s%s", file->old_path ? file->old_path : "",
                               file->new_path ? file->new_path : "",
                               file->is_binary ? " binary" : "",
                               file->is_too_large ? " large" : "");

        for (guint j = 0; j < file->hunks->len; j++) {
            const GArray *lines = ((const DiffHunk *)file->hunks->pdata[j])->lines;
            for (guint k = 0; k < lines->len; k++) {
                const DiffLine *line = &g_array_index(lines, DiffLine, k);
                g_string_append_printf(text, "|%u,%u%c%s", line->old_line, line->new_line,
                                       line->origin, line->text);
            }
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

TEST(a_diff_has_renames_and_numbered_lines)
{
    const char *base =
        in_origin("seq 100 >old; echo '* -diff' >.gitattributes;" COMMIT "git rev-parse HEAD:");
    const char *head;
    g_autoptr(Source) source =
        open_after("git mv old new; sed -i 's/^50$/x\\r/' new; rm first; printf 'a\\0' >binary;"
                   "printf end >added; seq 900000 >many;" COMMIT,
                   &head);

    g_autoptr(Diff) diff = source_diff(source, base, head, NULL);
    g_autofree char *text = describe(diff);
    assert_string_equal(text, ">added|0,1+end\n>binary binary\nfirst>|1,0-first\n>many large\n"
                              "old>new|47,47 47|48,48 48|49,49 49|50,0-50|0,50+x"
                              "|51,51 51|52,52 52|53,53 53\n");

    g_auto(GStrv) paths = source_changed_paths(source, base, head, NULL);
    g_autofree char *joined = g_strjoinv(" ", paths);
    assert_string_equal(joined, "added binary first many new old");
}

TEST(linked_work_trees_share_an_identity)
{
    in_origin("git worktree add -q ../linked; git clone -q . ../clone");
    g_autoptr(Source) first = source_open_local("origin", "scratch", NULL);
    g_autoptr(Source) linked = source_open_local("linked", "scratch", NULL);
    g_autoptr(Source) clone = source_open_local("clone", "scratch", NULL);
    assert_string_equal(source_identity(first), source_identity(linked));
    assert_string_not_equal(source_identity(first), source_identity(clone));
}

RUN_TESTS(cmocka_unit_test(a_checkout_is_the_stored_bytes_and_modes),
          cmocka_unit_test(a_tree_past_the_limit_writes_nothing),
          cmocka_unit_test(a_checkout_stays_in_its_folder),
          cmocka_unit_test(reading_follows_links_within_the_tree),
          cmocka_unit_test(a_diff_has_renames_and_numbered_lines),
          cmocka_unit_test(linked_work_trees_share_an_identity))
