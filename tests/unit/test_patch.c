#include "tests/unit/unit.h"

#include "core/patch/patch.h"

#define DIFF_UNENDED "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b"
#define DIFF DIFF_UNENDED "\n"
#define GIT_DIFF "diff --git a/f b/f\n" DIFF
#define ID "0123456789abcdef0123456789abcdef01234567"
#define MAIL(subject) "From " ID " Mon Sep 17 00:00:00 2001\nSubject: " subject "\n\n"
#define CHANGE_ID "I8473b95934b5732ac55d26311a706c9c2bde9940"

static Patch *parse(const char *text, GError **error)
{
    g_autoptr(GBytes) saved = g_bytes_new(text, strlen(text));
    return patch_parse(saved, error);
}

static const char *or_none(const char *text)
{
    return text ? text : "none";
}

TEST(titles_reviews_and_bases_come_from_the_message)
{
    const struct {
        const char *text, *title, *review, *base;
    } cases[] = {
        { GIT_DIFF, NULL, NULL, NULL },
        { MAIL("[PATCH v2 3/7] [lexer] Skip\n blanks") DIFF, "[lexer] Skip blanks", NULL, NULL },
        { MAIL("[dev] [RFC PATCH] Take [0/5] too") DIFF, "Take [0/5] too", NULL, NULL },
        { MAIL("[mca] Keep the tag") DIFF, "[mca] Keep the tag", NULL, NULL },
        { MAIL("=?UTF-8?q?=5BPATCH=5D_Gr=C3=B6?=\n =?ISO-8859-1?B?32U=?=") DIFF, "Größe", NULL,
          NULL },
        { MAIL("caf\xE9 \033[1mbold") DIFF, "caf\uFFFD bold", NULL, NULL },
        { MAIL("[PATCH] Count Ångströms") DIFF, "Count Ångströms", NULL, NULL },
        { "Description: Short\n Long\nAuthor: A\n" DIFF, "Short", NULL, NULL },
        { "Author: A\n\nFree text\nIndex: f\n" DIFF, "Free text", NULL, NULL },
        { "# HG changeset patch\n# User a\nFrom hg\n\ndiff -r 1 -r 2 f\n" DIFF, "From hg", NULL,
          NULL },
        { "commit " ID " (HEAD)\nAuthor: A\n\n    Shown\n\n    Change-Id: " CHANGE_ID
          "\n\n" GIT_DIFF,
          "Shown", CHANGE_ID, NULL },
        { MAIL("T") "Differential Revision: https://example.org/D123\r\nChange-Id: " CHANGE_ID
                    "\n---\n" DIFF,
          "T", "D123", NULL },
        { MAIL("T") "differential revision: D7\n" DIFF "\nbase-commit: " ID "\n", "T", "D7", ID },
        { "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n Change-Id: " CHANGE_ID
          "\n-a\n+Differential Revision: D9\n",
          NULL, NULL, NULL },
        { MAIL("[PATCH 0/1] All") "base-commit: " ID "\n" MAIL("[PATCH 1/1] One") DIFF, "All", NULL,
          ID },
        { MAIL("[PATCH 0/1] *** SUBJECT HERE ***") MAIL("[PATCH 1/1] One") DIFF, "One", NULL,
          NULL },
        { "Here it is:\n\n" MAIL("[PATCH] Below") DIFF, "Below", NULL, NULL },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Patch) patch = parse(cases[i].text, NULL);
        assert_non_null(patch);
        assert_string_equal(or_none(patch->title), or_none(cases[i].title));
        assert_string_equal(or_none(patch->review), or_none(cases[i].review));
        assert_string_equal(or_none(patch->base_commit), or_none(cases[i].base));
    }
}

TEST(no_part_of_a_change_is_dropped)
{
    const char *cases[][2] = {
        { DIFF "Only in b/src: new.c\n",
          "'Only in b/src: new.c' names a file without its content" },
        { "Binary files a/x and b/x differ\n" DIFF, "has no binary data" },
        { DIFF "Binary file x has changed\n", "has no binary data" },
        { DIFF "Symbolic links a/l and b/l differ\n", "has no content" },
        { DIFF "diff --cc g\n", "combined diff of a merge" },
        { "* Unmerged path g\n" DIFF, "conflict" },
        { DIFF "Submodule lib 1234567..89abcde:\n", "--submodule=short" },
        { DIFF "Property changes on: f\nAdded: svn:executable\n", "mode" },
        { DIFF "Index: empty\n=========\n", "'Index: empty' has no diff" },
        { DIFF "+c\n", "f: hunk 1 (@@ -1 +1 @@) is longer" },
        { DIFF " x\n\n-c\n", "is longer" },
        { DIFF "wrapped\n@@ -5 +5 @@\n-c\n+d\n", "belongs to no file" },
        { "@@ -5 +5 @@\n-c\n+d\n" DIFF, "belongs to no file" },
        { MAIL("T") "--- a/g\n@@ -5 +5 @@\n-c\n+d\n" DIFF, "has no '+++' line" },
        { MAIL("T") "--- a/g\n+ b/g\n@@ -5 +5 @@\n-c\n+d\n" DIFF, "has no '+++' line" },
        { MAIL("T") "+++ voilà/g\n@@ -5 +5 @@\n-c\n+d\n" DIFF, "has no '---' line" },
        { DIFF "*** a/g\n--- b/g\n***************\n*** 1 ****\n", "context format" },
        { DIFF "diff a/g b/g\n1c1\n< a\n---\n> b\n", "normal format" },
        { DIFF "diff --git a/g b/g\nindex 1111111..2222222 100644\n",
          "g: the patch has its header" },
        { "diff --git a/g b/g\nnew file mode 100644\nindex 0000000..2222222\n", "not its content" },
        { DIFF "diff --git a/g b/g --- a/g +++ b/g @@ -1 +1 @@ -a +b\n", "line breaks were lost" },
        { MAIL("[PATCH 1/3] A") DIFF MAIL("[PATCH 3/3] C") DIFF, "lacks patch 2 of 3" },
        { MAIL("[PATCH 1/2] A") DIFF MAIL("[PATCH 2/2] B\nContent-Type: text/html") "<p>",
          "patch 2 of 2 holds no diff" },
        { MAIL("[PATCH] A") DIFF MAIL("Re: [PATCH] A") DIFF, "a reply" },
        { "commit " ID "\nMerge: 1 2\n\ncommit " ID "\nAuthor: A\n\n" GIT_DIFF, "a merge without" },
        { "Look:\nat this\nContent-Transfer-Encoding: quoted-printable\n\n" DIFF,
          "text above them" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        assert_int_equal(error->code, ERROR_INVALID);
    }
}

TEST(a_name_may_have_any_letter)
{
    g_autoptr(Patch) patch =
        parse("diff --git a/voilà b/Åre\nold mode 100644\nnew mode 100755\n", NULL);
    assert_non_null(patch);

    const PatchFile *file = ((PatchStep *)patch->steps->pdata[0])->files->pdata[0];
    assert_true(g_str_has_suffix(file->old_name, "voilà"));
    assert_true(g_str_has_suffix(file->new_name, "Åre"));
}

TEST(a_crlf_before_a_boundary_is_no_part_of_the_attachment)
{
    g_autoptr(Patch) patch =
        parse("Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n"
              "Content-Type: text/x-patch\r\n\r\n" DIFF_UNENDED "\r\n--b--\r\n",
              NULL);
    assert_non_null(patch);

    const PatchFile *file = ((PatchStep *)patch->steps->pdata[0])->files->pdata[0];
    assert_string_equal(((PatchHunk *)file->hunks->pdata[0])->lines->str, "-a\n+b\n");
}

TEST(what_is_no_patch_is_named)
{
    const char *cases[][2] = {
        { "", "no patch in the input" },
        { "\x1F\x8B\x08", "compressed" },
        { "\n<!DOCTYPE html><html>", "web page" },
        { "> --- a/f\n> +++ b/f\n> @@ -1 +1 @@\n", "indented or quoted" },
        { "--- a/f\r+++ b/f\r@@ -1 +1 @@\r-a\r+b\r", "CR alone" },
        { "--- a/f\n+++ b/f\n@@ -1 +1 @@\n a [-b-]{+c+}\n", "word diff" },
        { "--- a/f\n+++ b/f\n@@ -1,99999999999 +1 @@\n", "malformed header" },
        { "--- a/f\n+++ b/f\n@@ -1,2 +1 @@\n\u00A0a\n-b\n", "no-break space" },
        { "--- a/f\n+++ b/f\n@@ -1 +0,0 @@\n\033[31m-a\n", "colour codes" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

TEST(limits_are_stated)
{
    g_autofree char *huge = g_strnfill(PATCH_MAX_SIZE + 1, '-');
    g_autoptr(GString) series = g_string_new(NULL);
    for (int i = 0; i <= PATCH_MAX_STEPS; i++)
        g_string_append(series, MAIL("T") DIFF);

    const char *cases[][2] = { { huge, "16 MiB" }, { series->str, "1000 patches" } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        assert_int_equal(error->code, ERROR_TOO_LARGE);
    }
}

/* Each text has pieces of itself cut out or put elsewhere, as careless copying does. */
TEST(a_damaged_patch_is_read_or_refused_in_valid_text)
{
    const char *whole = MAIL(
        "=?UTF-8?q?=C3=B6?=\nContent-Type: multipart/mixed; boundary=\"x\"") "--x\n"
                                                                             "Content-Transfer-"
                                                                             "Encoding: "
                                                                             "quoted-"
                                                                             "printable\n"
                                                                             "\n" GIT_DIFF
                                                                             "\\ No newline\n"
                                                                             "diff --git "
                                                                             "\"a/\\303\" \"b/g "
                                                                             "h\"\nrename from "
                                                                             "\"\\303\"\nrename to "
                                                                             "g h\n"
                                                                             "diff --git a/b "
                                                                             "b/b\nindex "
                                                                             "1111..2222\nGIT "
                                                                             "binary "
                                                                             "patch\nliteral "
                                                                             "0\nHcmV?d00001\n\n--"
                                                                             "x--\n";
    g_autoptr(Patch) intact = parse(whole, NULL);
    assert_int_equal(((PatchStep *)intact->steps->pdata[0])->files->len, 3);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(whole);
        for (int edit = 0; edit < 3; edit++) {
            int at = g_rand_int_range(random, 0, text->len),
                length = g_rand_int_range(random, 0, 20);
            g_string_erase(text, at, MIN(length, (int)text->len - at));
            g_string_insert_len(text, at, whole + g_rand_int_range(random, 0, strlen(whole) - 20),
                                g_rand_int_range(random, 0, 20));
        }

        g_autoptr(GError) error = NULL;
        g_autoptr(Patch) patch = parse(text->str, &error);
        assert_true((patch != NULL) != (error != NULL));
        assert_true(g_utf8_validate(patch ? or_none(patch->title) : error->message, -1, NULL));
    }
}

TEST(no_byte_of_a_letter_ends_a_name)
{
    g_autoptr(Patch) patch =
        parse("diff --git a/f b/Å.c\nsimilarity index 100%\nrename from f\nrename to Å.c\n", NULL);
    assert_non_null(patch);

    const PatchFile *file = ((PatchStep *)patch->steps->pdata[0])->files->pdata[0];
    assert_contains(file->new_name, "Å.c");
}

RUN_TESTS(cmocka_unit_test(no_byte_of_a_letter_ends_a_name),
          cmocka_unit_test(titles_reviews_and_bases_come_from_the_message),
          cmocka_unit_test(no_part_of_a_change_is_dropped),
          cmocka_unit_test(a_name_may_have_any_letter),
          cmocka_unit_test(a_crlf_before_a_boundary_is_no_part_of_the_attachment),
          cmocka_unit_test(what_is_no_patch_is_named), cmocka_unit_test(limits_are_stated),
          cmocka_unit_test(a_damaged_patch_is_read_or_refused_in_valid_text))
