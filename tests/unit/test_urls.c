#include "tests/unit/unit.h"

#include "core/url.h"
#include "server/reviews/system.h"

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

RUN_TESTS(cmocka_unit_test(finds_the_api_of_each_github), cmocka_unit_test(tells_origins_apart))
