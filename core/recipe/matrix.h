/* matrix.h - the keys of tare.yml that make several jobs of one: variants, labels, split, group.
 *
 *     variants:
 *       CC: [gcc, clang]
 *       machine: [{name: x86}, {name: arm, labels: [arm64]}]
 *
 * gives four variants, from "gcc, x86" to "clang, arm".
 */
#pragma once

#include "core/json.h"
#include "core/yaml.h"

#define MAX_VARIANTS 32
#define MAX_SPLIT 32

typedef struct {
    char *name;
    char *build;    /* In place of the recipe's, or NULL. */
    json_t *env;    /* From names to values. */
    json_t *labels; /* May be NULL. */
} Variant;

typedef struct {
    GPtrArray *variants; /* NULL if there are none. */
    json_t *labels;      /* For every variant. May be NULL. */
    guint split;         /* Into how many parts; 0 leaves it to the server. */
    json_t *suite;       /* Once the recipe is narrowed to a part; see suite.h. */
} Matrix;

/* YamlReaders, into the members above and into a `char *`. */
bool matrix_read_variants(Yaml value, void *into, GError **error);
bool matrix_read_labels(Yaml value, void *into, GError **error);
bool matrix_read_split(Yaml value, void *into, GError **error);
bool matrix_read_group(Yaml value, void *into, GError **error);

void matrix_clear(Matrix *matrix);

const Variant *matrix_find(const Matrix *matrix, const char *name);

/* The line of shell, with the variant's variables set first. NULL stays NULL. */
char *variant_command(const Variant *variant, const char *line);

/* What a benchmark is called in that variant: "parse [clang]". */
char *variant_rename(const char *variant, const char *benchmark);
