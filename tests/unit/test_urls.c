#include "tests/unit/unit.h"

#include "core/url.h"
#include "server/reviews/system.h"
#include "worker/source/address.h"

TEST(finds_the_api_of_each_github)
{
    static const char *const cases[][2] = {
        { "https://github.com", "https://api.github.com" },
        { "https://acme.ghe.com", "https://api.acme.ghe.com" },
        { "https://github.com.example.invalid", "https://github.com.example.invalid/api/v3" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *api = github_api_url(cases[i][0]);
        assert_string_equal(api, cases[i][1]);
    }
}

TEST(tells_origins_apart)
{
    const char *site = "https://git.example.invalid";

    assert_true(url_has_same_origin(site, "https://GIT.example.invalid:443/a/b.git"));
    assert_false(url_has_same_origin(site, "http://git.example.invalid/a/b.git"));
    assert_false(url_has_same_origin(site, "https://git.example.invalid.invalid/a/b.git"));
    assert_false(url_has_same_origin(site, "git@git.example.invalid:a/b.git"));
    assert_false(url_has_same_origin(site, "/srv/b.git"));
}

TEST(a_site_is_ascii)
{
    assert_true(url_is_site("https://Git_1.example.invalid/~a"));
    assert_false(url_is_site("https://git.example.invalid/\xFF"));
    assert_false(url_is_site("https://\u00EA.example.invalid"));
}

TEST(a_scheme_in_the_path_does_not_move_the_host)
{
    assert_true(address_shares_origin("git@a.invalid:x/ssh://b.invalid/y", "git@a.invalid:z"));
}

RUN_TESTS(cmocka_unit_test(a_site_is_ascii),
          cmocka_unit_test(a_scheme_in_the_path_does_not_move_the_host),
          cmocka_unit_test(finds_the_api_of_each_github), cmocka_unit_test(tells_origins_apart))
