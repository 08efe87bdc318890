/* labels.h - the words that a worker offers and a job asks for, such as `arm64` or `gcc-13`. */
#pragma once

#include "core/json.h"

#define MAX_LABELS 32

/* The value must be an array of labels. Letter case does not tell labels apart. */
bool labels_check(const json_t *labels, GError **error);

/* In lower case, sorted and without repeats. NULL has none. */
GStrv labels_sort(const json_t *labels);
