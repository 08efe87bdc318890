/* ledger.h - where a parser enters what it finds. It copies every string. */
#pragma once

#include "core/formats/formats.h"
#include "core/formats/words.h"
#include "core/metric.h"

typedef struct Ledger Ledger;

typedef struct {
    const char *benchmark, *metric;
    const char *unit; /* NULL to tell it from the metric's name. */
    Number number;    /* An entry that is NaN or infinite is passed over. */
    double iterations;
} Entry;

Ledger *ledger_new(void);
void ledger_free(Ledger *ledger);

/* Enters one more sample. */
void ledger_add(Ledger *ledger, Entry entry);

/* Adds to the metric's only sample. */
void ledger_sum(Ledger *ledger, Entry entry);

bool ledger_is_empty(const Ledger *ledger);
bool ledger_has(const Ledger *ledger, const char *benchmark, const char *metric);

/* Names a case as failed, and voids that metric of it, or all of them if `metric` is NULL. */
void ledger_fail(Ledger *ledger, const char *benchmark, const char *metric);

/* Keeps different cases of one name apart: the first origin gets "name", the next "name #2". The
 * ledger owns the result. */
const char *ledger_name_apart(Ledger *ledger, const char *name, const char *origin);

/* Hands over all that is not void. The ledger can then only be freed. */
Results *ledger_close(Ledger *ledger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)
