/* parsers.h - the parser of each format. */
#pragma once

#include "core/formats/notebook.h"

typedef struct {
    const char *text; /* Valid UTF-8, with no colours, and "\n" between lines. */
    bool is_output;   /* Of one run of a harness: its stderr and then its stdout. */
} Input;

typedef bool Parser(Input input, Notebook *notebook, GError **error);

Parser parse_bencher, parse_callgrind, parse_cargo, parse_go, parse_google_benchmark,
    parse_hyperfine, parse_llvm, parse_lnt, parse_perf_stat, parse_pytest_benchmark, parse_tare;

#define fail_truncated(error, ...) fail(error, ERROR_INVALID, "truncated: " __VA_ARGS__)
