#include "core/parts/suite.h"

#include "core/labels.h"

static void add_names(json_t *names, const Recipe *recipe, const char *variant, guint most)
{
    for (guint i = 0; most > 0 && i < recipe->benchmarks->len; i++) {
        const Benchmark *benchmark = recipe->benchmarks->pdata[i];
        if (benchmark->group || benchmark->is_renamed)
            continue;

        g_autofree char *name =
            variant ? variant_rename(variant, benchmark->name) : g_strdup(benchmark->name);
        json_array_append_new(names, json_string(name));
        most--;
    }
}

json_t *suite_list(const Recipe *recipe, const char *variant)
{
    json_t *names = json_array();
    add_names(names, recipe, variant, G_MAXUINT);

    const Variant *own = matrix_find(&recipe->matrix, variant);
    for (guint i = 0; own && i < recipe->matrix.variants->len; i++) {
        const Variant *other = recipe->matrix.variants->pdata[i];
        if (other != own && labels_include(own->labels, other->labels) &&
            labels_include(other->labels, own->labels))
            add_names(names, recipe, other->name, 1);
    }
    return names;
}
