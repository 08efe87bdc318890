/* scouts.c - the target for `tare init`. The input has the tree's files and each tool's output. */
#include "tests/fuzz/targets.h"

#include "core/recipe/recipe.h"
#include "worker/scout/site.h"

#include <string.h>

static const struct {
    const char *kind;
    bool (*draft)(Site *site, Draft *draft);
} scouts[] = {
    { "cargo", draft_cargo }, { "cmake", draft_cmake }, { "go", draft_go },
    { "make", draft_make },   { "meson", draft_meson }, { "python", draft_python },
};

STAND_IN(site_ask);
STAND_IN(site_run);
STAND_IN(site_ask_for_json);

char *stand_in_site_ask(Site *site G_GNUC_UNUSED, Manner manner G_GNUC_UNUSED, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = kept(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return g_strdup(answer_to(line));
}

bool stand_in_site_run(Site *site G_GNUC_UNUSED, Manner manner G_GNUC_UNUSED, const char *line)
{
    return !*line || answer_to(line);
}

json_t *stand_in_site_ask_for_json(Site *site G_GNUC_UNUSED, const char *line)
{
    const char *output = answer_to(line);
    return output ? json_parse(output, strlen(output), NULL) : NULL;
}

/* YAML cannot hold bytes that are not UTF-8. */
static void expect_same_command(const char *drafted, const char *read)
{
    expect_of(read, !g_utf8_validate(drafted, -1, NULL) ||
                        g_str_equal(without("\\s+", kept(g_strstrip(g_strdup(drafted)))),
                                    without("\\s+", kept(g_strstrip(g_strdup(read))))));
}

/* What is written is a tare.yml, and runs what was tried. */
static void expect_recipe(const Draft *draft)
{
    const char *text = kept(draft_print(draft));
    g_autoptr(GError) error = NULL;
    g_autoptr(Recipe) recipe = recipe_parse(text, strlen(text), &error);

    expect_of(kept(g_strconcat(text, error ? error->message : "", NULL)), recipe);
    expect_of(text, recipe->benchmarks->len == draft_count_benchmarks(draft));
    if (draft->build->len > 0)
        expect_same_command(kept(draft_join(draft->build)), recipe->build);

    for (guint i = 0, place = 0; i < draft->benchmarks->len; i++) {
        const Candidate *candidate = draft->benchmarks->pdata[i];
        if (!candidate->is_off)
            expect_same_command(candidate->run,
                                ((Benchmark *)recipe->benchmarks->pdata[place++])->run);
    }
}

void try_scout(Given given)
{
    /* git's paths are relative, and have no empty part. */
    const char *listing = answer_to("the files");
    if (!listing || has_match("^/|//", listing))
        return;

    g_auto(GStrv) files = g_strsplit(listing, "\n", -1);
    Site site = { .scratch = &(CacheEntry){ .content = ANSWERING_FOLDER }, .files = files };
    g_autoptr(Draft) draft = draft_new();

    for (size_t i = 0; i < G_N_ELEMENTS(scouts); i++)
        if (g_str_equal(scouts[i].kind, given.option))
            scouts[i].draft(&site, draft);
    expect_recipe(draft);
}
