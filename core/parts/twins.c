#include "core/parts/twins.h"

#include "core/metric.h"
#include "core/verdict/verdict.h"

#include <math.h>

/* The shell spends some instructions on each variable. */
#define SLACK 0.02

static bool is_count(const json_t *row)
{
    return g_strcmp0(json_get_text(row, "metric"), METRIC_INSTRUCTIONS) == 0;
}

static bool has_digest(const json_t *row)
{
    return json_get_text(row, "digest") != NULL;
}

static json_t *pick_rows(const json_t *report, bool (*is_wanted)(const json_t *row))
{
    json_t *rows = json_array(), *row;
    size_t index;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (is_wanted(row))
            json_array_append(rows, row);
    return rows;
}

static bool count_alike(const json_t *row, const json_t *other)
{
    double count = json_get_number(row, "head");
    return fabs(json_get_number(other, "head") - count) <= count * SLACK;
}

static bool are_one_program(const json_t *row, const json_t *other)
{
    return json_equal(json_object_get(row, "digest"), json_object_get(other, "digest"));
}

static bool rows_agree(const json_t *report, const json_t *other,
                       bool (*is_wanted)(const json_t *row),
                       bool (*agree)(const json_t *row, const json_t *other))
{
    g_autoptr(json_t) ours = pick_rows(report, is_wanted), theirs = pick_rows(other, is_wanted);
    size_t count = json_array_size(ours);

    bool do_agree = count > 0 && count == json_array_size(theirs);
    for (size_t i = 0; do_agree && i < count; i++)
        do_agree = agree(json_array_get(ours, i), json_array_get(theirs, i));
    return do_agree;
}

/* A variant may be for another machine, or set what only the running program reads. */
static bool are_twins(const json_t *report, const json_t *other)
{
    return json_equal(json_object_get(report, "environment"),
                      json_object_get(other, "environment")) &&
           rows_agree(report, other, has_digest, are_one_program) &&
           rows_agree(report, other, is_count, count_alike);
}

static const char *find_earlier_twin(json_t *reports, const json_t *report)
{
    const char *name;
    json_t *other;
    json_object_foreach(reports, name, other)
        if (other == report || are_twins(report, other))
            return other == report ? NULL : name;
    return NULL;
}

void twins_note(json_t *whole, json_t *reports)
{
    const char *name, *twin;
    json_t *report;
    json_object_foreach(reports, name, report)
        if ((twin = find_earlier_twin(reports, report)))
            report_add_note(whole,
                            "the variants '%s' and '%s' built identical programs. A Makefile that "
                            "assigns a variable ignores a variant's, unless it is an argument, as "
                            "in make CFLAGS=\"$CFLAGS\"",
                            twin, name);
}
