#include "tests/unit/origin.h"

#include "worker/disk/files.h"
#include "worker/disk/seal.h"

#include <netinet/in.h>

/* libgit2 1.5 leaks when a connection or a local fetch fails, as many here are made to. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libgit2.so\nleak:libpcre2-8.so";
}

static const Remote origin = { .url = "origin" };

static Sides *resolve(RevisionSpec spec, GError **error)
{
    g_autoptr(Source) source = source_open_mirror("mirror", &origin, error);
    return source ? source_resolve(source, &spec, error) : NULL;
}

static void assert_sides(const char *head, const char *base_commit, const char *head_commit)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sides) sides = resolve((RevisionSpec){ .head = head }, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_string_equal(sides->base_commit, base_commit);
    assert_string_equal(sides->head_commit, head_commit);
}

static void assert_topic_resolves(void)
{
    assert_sides("topic", in_origin("git merge-base main topic"), in_origin("git rev-parse topic"));
}

#define TOPIC "git checkout -qb topic; commit change; git checkout -q main; commit later;"

TEST(a_mirror_follows_branches_and_the_remote_head)
{
    g_autoptr(GError) error = NULL;
    in_origin(TOPIC);
    assert_topic_resolves();

    const char *head = in_origin("git branch -m topic topic/two; git checkout -qb next topic/two;"
                                 "commit next; git checkout -q topic/two; commit more;"
                                 "git rev-parse HEAD; git checkout -q next");
    assert_sides("topic/two", in_origin("git rev-parse topic/two~"), head);
    assert_null(resolve((RevisionSpec){ .head = "topic" }, &error));
    assert_error(error, ERROR_NOT_FOUND, "head 'topic'");
}

TEST(review_refs_are_fetched_anew_each_time)
{
    const char *push =
        "git checkout -q --detach main; commit file$(git for-each-ref | cksum | tr -d ' ');"
        "git update-ref refs/pull/1/head HEAD; git rev-parse HEAD; git checkout -q main";
    const char *base = in_origin("git rev-parse main");
    const char *first = in_origin(push);
    assert_sides("refs/pull/1/head", base, first);
    assert_sides("pull/1/head", base, in_origin(push));
    assert_sides(first, base, first);

    g_autoptr(GError) error = NULL;
    in_origin("git update-ref -d refs/pull/1/head");
    assert_null(resolve((RevisionSpec){ .head = "refs/pull/1/head" }, &error));
    assert_error(error, ERROR_NOT_FOUND, "refs/pull/1/head");
}

TEST(a_short_id_is_found_below_a_review_ref)
{
    const char *base = in_origin("git rev-parse main");
    g_autoptr(Source) before = source_open_mirror("mirror", &origin, NULL);
    const char *head = in_origin("git checkout -q --detach; commit a; git rev-parse HEAD; commit b;"
                                 "git update-ref refs/changes/01/1/1 HEAD; git checkout -q main");
    g_autofree char *digits = g_strndup(head, 8);
    assert_sides(digits, base, head);
}

TEST(names_are_only_names)
{
    const char *base = in_origin(TOPIC "git rev-parse main~");
    const char *names[] = { "",
                            "--all",
                            "refs/*",
                            "+refs/heads/topic:refs/heads/main",
                            ":/change",
                            "topic:change",
                            "topic@{1}",
                            "../origin",
                            "refs/../HEAD",
                            "topic^{tree}",
                            "0123456789012345678901234567890123456789" };
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_null(resolve((RevisionSpec){ .head = names[i] }, &error));
        assert_error(error, ERROR_NOT_FOUND, "no such commit");
    }

    const char *head =
        in_origin("git branch $(git rev-parse topic) main 2>&-; git tag -am v v topic;"
                  "git rev-parse topic");
    assert_sides(head, base, head);
    assert_sides("v~0", base, head);

    in_origin("git tag topic main");
    assert_null(resolve((RevisionSpec){ .head = "topic" }, &error));
    assert_error(error, ERROR_INVALID, "both a branch and a tag");
}

TEST(only_listed_branches_are_trusted)
{
    in_origin(TOPIC
              "git checkout -qb stacked topic; commit more; git tag v topic; git checkout -q main");
    RevisionSpec spec = { .base = "topic", .head = "stacked" };
    g_autoptr(Sides) untrusted = resolve(spec, NULL);
    assert_false(untrusted->base_is_trusted);
    assert_string_equal(untrusted->trusted_tree, in_origin("git rev-parse main:"));

    spec.trusted_branches = (const char *[]){ "gone", "topic", NULL };
    g_autoptr(Sides) trusted = resolve(spec, NULL);
    assert_true(trusted->base_is_trusted);
    assert_string_equal(trusted->trusted_tree, in_origin("git rev-parse topic:"));
}

TEST(a_damaged_mirror_is_made_again)
{
    const char *damages[] = {
        "rm ../mirror/HEAD",
        "rm -f ../mirror/objects/pack/*.pack",
        "for pack in ../mirror/objects/pack/*.pack; do chmod u+w $pack; truncate -s 40 $pack; done",
        "echo nonsense >../mirror/refs/heads/main",
        "echo '[' >../mirror/config",
        "touch ../mirror/refs/heads/main.lock; commit newer",
    };
    in_origin(TOPIC);
    assert_topic_resolves();
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        in_origin(damages[i]);
        assert_topic_resolves();
    }
}

TEST(a_lost_file_heals_at_the_next_fetch)
{
    const char *tree = in_origin("git rev-parse main:");
    source_free(source_open_mirror("mirror", &origin, NULL));
    in_origin("cd ../mirror; mv objects/pack old; cat old/*.pack | git unpack-objects -q;"
              "rm -f objects/$(git rev-parse main:first | sed 's|..|&/|')");

    /* As if the disk had lost it without a trace. */
    g_autofree char *seal = seal_of_folders("mirror");
    assert_true(seal_write_file("mirror/seal", seal, strlen(seal), NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(Source) damaged = source_open_mirror("mirror", &origin, NULL);
    assert_null(source_read_file(damaged, tree, "first", 100, &error));
    assert_error(error, ERROR_FAILED, "will be made again");

    g_autoptr(Source) healed = source_open_mirror("mirror", &origin, NULL);
    g_autoptr(GBytes) content = source_read_file(healed, tree, "first", 100, NULL);
    assert_int_equal(g_bytes_get_size(content), strlen("first\n"));
}

TEST(packs_are_joined_under_a_reader)
{
    const char *tree = in_origin("git rev-parse main:");
    g_autoptr(Source) reader = source_open_mirror("mirror", &origin, NULL);
    for (int i = 0; i < 32; i++) {
        in_origin("commit file$(ls | wc -l)");
        source_free(source_open_mirror("mirror", &origin, NULL));
    }
    assert_string_equal(in_origin("ls ../mirror/objects/pack/*.pack | sed -n 10p"), "");

    g_autoptr(GBytes) content = source_read_file(reader, tree, "first", 100, NULL);
    assert_non_null(content);
}

static void assert_refs_are_mirrored(void)
{
    g_autoptr(Source) source = source_open_mirror("mirror", &origin, NULL);
    assert_non_null(source);
    assert_string_equal(in_origin("git -C ../mirror for-each-ref | cksum"),
                        in_origin("git for-each-ref | cksum"));
    assert_string_equal(in_origin("test -e ../mirror/witness && echo kept"), "kept");
}

TEST(many_refs_are_packed_and_still_follow)
{
    in_origin(TOPIC "seq -f 'create refs/heads/b%g main' 150 | git update-ref --stdin");
    source_free(source_open_mirror("mirror", &origin, NULL));
    assert_string_equal(in_origin("find ../mirror/refs -type f; touch ../mirror/witness"), "");
    assert_topic_resolves();

    in_origin("git branch -f b1 topic; git branch -m b2 b2/more; git branch -qD b3; git tag v1");
    assert_refs_are_mirrored();
    in_origin("git branch -f b1 main; git branch -m b2/more b2; git branch -qD b4");
    assert_refs_are_mirrored();
}

static void *resolve_topic(void *unused G_GNUC_UNUSED)
{
    return resolve((RevisionSpec){ .head = "topic" }, NULL);
}

TEST(threads_share_a_mirror)
{
    const char *head = in_origin(TOPIC "git rev-parse topic");
    GThread *threads[6];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, resolve_topic, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autoptr(Sides) sides = g_thread_join(threads[i]);
        assert_non_null(sides);
        assert_string_equal(sides->head_commit, head);
    }
}

TEST(an_unusable_repository_is_named)
{
    g_autoptr(GError) error = NULL;
    in_origin("git init -q ../empty; git init -q --object-format=sha256 ../wide");
    assert_null(source_open_mirror("mirror", &(Remote){ .url = "/no/such" }, &error));
    assert_error(error, ERROR_UNAVAILABLE, "/no/such: it is no folder");
    assert_null(source_open_mirror("mirror", &(Remote){ .url = "empty" }, &error));
    assert_error(error, ERROR_INVALID, "it is empty");
    assert_null(source_open_mirror("mirror", &(Remote){ .url = "wide" }, &error));
    assert_error(error, ERROR_INVALID, "SHA-256");
}

/* The kernel accepts connections to the socket, and nothing ever answers them. */
static char *listen_in_silence(const char *scheme, Descriptor *listener)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    *listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(*listener >= 0 && bind(*listener, (void *)&address, size) == 0);
    assert_true(*listener >= 0 && listen(*listener, 1) == 0);
    assert_true(*listener >= 0 && getsockname(*listener, (void *)&address, &size) == 0);
    return g_strdup_printf("%s://127.0.0.1:%d/project", scheme, ntohs(address.sin_port));
}

TEST(a_silent_remote_is_given_up)
{
    const char *schemes[] = { "http", "ssh" };
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        g_auto(Descriptor) listener = -1;
        g_autofree char *url = listen_in_silence(schemes[i], &listener);
        g_autoptr(GError) error = NULL;
        Remote remote = { .url = url, .patience = 1, .was_reached = i == 0 };
        assert_null(source_open_mirror("mirror", &remote, &error));
        assert_error(error, remote.was_reached ? ERROR_OUTAGE : ERROR_UNAVAILABLE,
                     "has not answered for 1 s");
    }
}

TEST(a_fetch_can_be_canceled)
{
    g_auto(Descriptor) listener = -1;
    g_autofree char *url = listen_in_silence("https", &listener);
    atomic_bool canceled = true;

    g_autoptr(GError) error = NULL;
    assert_null(
        source_open_mirror("mirror", &(Remote){ .url = url, .canceled = &canceled }, &error));
    assert_error(error, ERROR_CANCELED, "canceled");
}

RUN_TESTS(cmocka_unit_test(a_mirror_follows_branches_and_the_remote_head),
          cmocka_unit_test(review_refs_are_fetched_anew_each_time),
          cmocka_unit_test(a_short_id_is_found_below_a_review_ref),
          cmocka_unit_test(names_are_only_names),
          cmocka_unit_test(only_listed_branches_are_trusted),
          cmocka_unit_test(a_damaged_mirror_is_made_again),
          cmocka_unit_test(a_lost_file_heals_at_the_next_fetch),
          cmocka_unit_test(packs_are_joined_under_a_reader),
          cmocka_unit_test(many_refs_are_packed_and_still_follow),
          cmocka_unit_test(threads_share_a_mirror),
          cmocka_unit_test(an_unusable_repository_is_named),
          cmocka_unit_test(a_silent_remote_is_given_up), cmocka_unit_test(a_fetch_can_be_canceled))
